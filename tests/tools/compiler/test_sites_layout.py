"""However calls are nested and laid out, `build` writes the program that `run` runs."""

import ast

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from swarm_types_tools.compiler.plans.plan import Site, UntypedSite
from swarm_types_tools.compiler.rewriting.rewrite import compile_sites
from swarm_types_tools.compiler.rewriting.scopes import end_of
from swarm_types_tools.compiler.rewriting.text import to_text

GAPS = st.sampled_from(["", "", " ", "\t", "\n", "\r\n ", " \\\n", " # é.m( )\n"])
FORMS = st.sampled_from(
    [
        "{a}{_}.{_}m{_}({_})",
        "{a}.m{_}({b})",
        "{a}.m({b},{_}k={a})",
        "({a}{_}.m{_}){_}(*{b})",
        "{a}{_}.m",
        "{a}.m({b} for x in {a})",
        "({_}{a}{_})",
        "[{a}][{b}]",
        "(lambda:{a})",
        "(not({a})if[{b}]else{_}({a}))",
    ]
)
ATOMS = st.sampled_from(["xs", "é", "'é'", "f'{xs.m()}é{é.m!r:{xs.m}}'"])
EXPRESSIONS = st.recursive(
    ATOMS,
    lambda inner: st.builds(
        lambda form, a, b, gap: form.format(a=a, b=b, _=gap), FORMS, inner, inner, GAPS
    ),
    max_leaves=8,
)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(EXPRESSIONS, st.randoms(use_true_random=False))
def test_the_text_and_the_tree_agree(expression, random):
    source = f"import sea\nx = [{expression}, xs.m]\nlast\n".encode()
    tree = ast.parse(source)
    sites = [
        random.choice(
            [Site(end_of(node), "m", "m", "sea", "Fish"), UntypedSite(end_of(node), "m", "")]
        )
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute)
    ]
    written = ast.parse(to_text(source, "x.py", sites))
    assert written.body[-1].lineno == tree.body[-1].lineno
    assert ast.dump(written) == ast.dump(compile_sites(tree, sites))


@pytest.mark.parametrize(
    ("top", "line"),
    [
        ("", None),
        ("\n", 0),
        ("# Why.\n", 0),
        ("#!python\n", None),
        ("#!python\r\n\r\n", 1),
        ("\n# coding: latin-1\n", None),
        ("# coding: latin-1\n  # Why.\n", 1),
    ],
)
def test_above_a_compound_statement_the_header_takes_a_free_line(top, line):
    source = f"{top}def ask(xs):\n    return xs.real\n"
    site = UntypedSite((top.count("\n") + 2, 18), "real", "")
    text = to_text(source.encode(), "x.py", [site])
    lines, written = text.splitlines(), source.encode().splitlines()
    changed = [number for number in range(len(lines) - 1) if lines[number] != written[number]]
    assert changed == ([] if line is None else [line])
    exec(text, names := {})
    assert names["ask"](3) == 3
