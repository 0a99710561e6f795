"""What the kinds of programs share.

A program is a package in `src`, its test in `tests`, and its probes in `unseen`, which `migrate`
never reads. `$` stands for its number, so that no two programs share a name.
"""

from textwrap import dedent, indent
from typing import NamedTuple


class Program(NamedTuple):
    number: int
    features: set[str]
    files: dict[str, str]


class Part(NamedTuple):
    code: str = ""
    """What stands in the class."""
    probes: tuple[str, ...] = ()
    """Expressions whose values a migration must keep. `migrate` does not see them."""
    test: str = ""
    """The body of a function in the project's tests, whose result it must keep too."""
    above: str = ""
    """What stands just above the class."""
    below: str = ""


def lines(texts):
    return "".join(f"{dedent(text).strip()}\n" for text in texts if text)


def block(header, bodies):
    return f"{header}\n{indent(lines(bodies) or 'pass', '    ').rstrip()}\n"


def class_of(header, parts):
    """Return the class that has the code of `parts`, with what they put around it."""
    above = lines(part.above for part in parts)
    below = lines(part.below for part in parts)
    return above + block(header, [part.code for part in parts]) + below


def tests_of(parts, parameters):
    """Return the source of the tests of `parts`, and a call of each."""
    bodies = [part.test for part in parts if part.test]
    tests = {f"check{index}({parameters})": body for index, body in enumerate(bodies)}
    return "".join(block(f"def {call}:", [body]) for call, body in tests.items()), [*tests]


def table(expressions, parameters=""):
    """Return the source of a dictionary that has a function for each expression."""
    entries = [f"    {text!r}: lambda {parameters}: ({text}),\n" for text in expressions]
    return "{\n" + "".join(entries) + "}"


def some(draw, names, chance):
    return [name for name in names if draw.random() < chance]


def numbered(number, features, files):
    digits = str(number)
    files = {name.replace("$", digits): text.replace("$", digits) for name, text in files.items()}
    return Program(number, features, files)
