"""Seeded modules with group calls in f-strings and t-strings, and what one Python makes of each.

`python generated_strings.py COUNT` prints that as JSON, for the seeds below `COUNT`.
"""

import ast
import json
import random
import sys
import warnings
from typing import Self

from swarm_types import Group, SwarmList, groupmethod, groupproperty
from swarm_types_tools.compiler.plans.plan import Site, UntypedSite
from swarm_types_tools.compiler.rewriting.rewrite import compile_sites
from swarm_types_tools.compiler.rewriting.scopes import end_of
from swarm_types_tools.compiler.rewriting.text import to_text

QUOTES = "'", '"', "'''", '"""'
TEXTS = "", "", "a", " é ", "{{", "}}", "#", "=", "!r:", "'", '"', "\n"
ESCAPES = "\\n", "\\\\", "\\'", "\\N{DIGIT ONE}", "\\1", "\\", "\\\n"
DISPUTED = ["#", "\\"]
if (3, 12) <= sys.version_info < (3, 14):  # Early releases of these cut the text off here.
    DISPUTED += ["!=", ":"]
LEAVES = "xs.m()", "é.m(1)", "xs.p", "xs.ü()", "é.ü(2)", "xs[:].m()", "1+xs.p", "len(xs)"
FORMS = (
    "xs{_}.{_}m{_}({a})",
    "({_}xs{_}).ü({a},{_}k={b})",
    "[xs][0]{_}.m(*[{a}])",
    "xs.m({a} for _ in xs)",
    "({a})!=({b})",
    "({a})==({b})",
    "xs.p>=1",
    "(lambda:{a})()",
    "(y:={a})",
    " {{1:{a}}}[1] ",
    "({a})if[xs][0].p else({b})",
    "({a}),({b})",
)
MODULES = (
    "x = 1\nresult = ({})\n",
    '"""é"""\nresult = "é", ({}), xs.p\n',
    "def show():\n\treturn ({})\nresult = show()\n",  # This has no place for a header.
)


class Fish:
    @groupmethod
    def m(cls, school: Group[Self], *args: object, **kwargs: object) -> str:
        shown = [list(one) if hasattr(one, "__next__") else one for one in args]
        return f"m{len(school)}{shown}{kwargs}"

    @groupmethod
    def ü(cls, school: Group[Self], *args: object, **kwargs: object) -> str:
        return f"ü{len(school)}{args}{kwargs}"

    @groupproperty
    def p(cls, school: Group[Self]) -> int:
        return len(school) + 7


class Writer:
    """Writes the syntax of Python 3.`minor`. Not all that it writes is valid."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.minor = (11, 11, 12, 14)[seed % 4]
        self.is_disputed = False
        """Whether Pythons differ in what the source prints for the text of an expression."""

    def pick(self, *choices):
        return self.random.choice(choices)

    def module(self):
        text = self.pick(*MODULES).format(self.strings([], 0))
        encoding = self.pick("utf-8", "utf-8", "utf-8-sig", "latin-1")
        top = "# coding: latin-1\n" if encoding == "latin-1" else ""
        return f"{top}{text}last = 1\n".replace("\n", self.pick("\n", "\r\n")).encode(encoding)

    def strings(self, outer, depth):
        letter = "t" if self.minor >= 14 and self.pick(True, False) else "f"
        text = self.string(outer, depth, letter)
        while self.pick(True, False, False):
            gap = self.gap(outer) if outer else self.pick(" ", "  # f'{é.m()}\n ", " \\\n")
            text += f" {gap}{self.string(outer, depth, self.pick(letter, letter, ''))}"
        return text

    def string(self, outer, depth, letter):
        is_free = self.minor > 11
        free = [one for one in QUOTES if is_free or not any(used in one for used in outer)]
        if not free:
            return "0"
        quote = self.pick(*free)
        around = [*outer, quote]
        texts = [*TEXTS, *(ESCAPES if is_free or not outer else ())]
        texts = [one for one in texts if one not in around and (one != "\n" or len(quote) == 3)]
        body = self.pick(*texts)
        for _ in range(self.pick(1, 1, 2, 3)):
            body += self.field(around, depth, letter) if letter else "{xs.m("
            body += self.pick(*texts)
        prefix = self.pick(letter, letter, letter.upper(), f"r{letter}", f"{letter}R")
        return prefix + quote + body + quote

    def gap(self, around):
        gaps = ["", "", "", " "]
        if self.minor > 11:
            gaps += ["\n", " # é's }\n", " \\\n"]
        elif all(len(quote) == 3 for quote in around):
            gaps += ["\n", "\n  "]
        return self.pick(*gaps)

    def field(self, around, depth, letter):
        code = self.gap(around) + self.expression(around, depth) + self.gap(around)
        label = self.pick("", "", "=", "=" + self.gap(around))
        width = self.pick("xs.p", "é.p!r", "xs.p:d", "9")
        ending = self.pick("", "", "!s", "!a", f"!r:>{{{width}}}", "!s:é^9")
        if self.pick(*[False] * 9, True):
            code, ending = "echo", f":{self.pick('', 'a')}{{{self.expression(around, 2)}=}}"
        field = f"{{{code}{label}{ending}}}"
        if label or code == "echo" or letter == "t":
            self.is_disputed |= any(text in field for text in DISPUTED)
        return field

    def expression(self, around, depth):
        kind = self.pick("leaf", "leaf", "form", "string") if depth < 3 else "leaf"
        if kind == "leaf":
            return self.pick(*LEAVES)
        if kind == "string":
            return f"({self.strings(around, depth + 1)})"
        a, b = (self.expression(around, depth + 1) for _ in "ab")
        return self.pick(*FORMS).format(a=f"({a})", b=f"({b})", _=self.gap(around))


class Echo:
    def __format__(self, spec):
        return f"<{spec}>"

    def __repr__(self):
        return "echo"


def sites_in(tree):
    """Return a site for each attribute, with `Fish` as a global of the site's own module."""
    return [
        UntypedSite(end_of(node), "ü", "")
        if node.attr == "ü"
        else Site(end_of(node), node.attr, "m" if node.attr == "m" else "", "", "Fish")
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute)
    ]


def result_of(code, container):
    names = {"Fish": Fish, "echo": Echo(), "xs": container([Fish()]), "é": container([Fish()] * 2)}
    exec(compile(code, "x.py", "exec"), names)
    return repr(names["result"])


def outcome(seed):
    """Return the built text and the results of each route, or `None` if the source cannot run."""
    writer = Writer(seed)
    source = writer.module()
    with warnings.catch_warnings(action="ignore"):
        try:
            on_swarms = result_of(source, SwarmList[Fish])
        except (SyntaxError, ValueError, TypeError, NameError):
            return None
        tree = ast.parse(source)
        sites = sites_in(tree)
        built = to_text(source, "x.py", sites)
        return {
            "built": built.decode("latin-1"),
            "added lines": ast.parse(built).body[-1].lineno - tree.body[-1].lineno,
            "is disputed": writer.is_disputed,
            "source": on_swarms,
            "text": result_of(built, list),
            "tree": result_of(compile_sites(tree, sites), list),
        }


if __name__ == "__main__":
    json.dump([outcome(seed) for seed in range(int(sys.argv[1]))], sys.stdout)
