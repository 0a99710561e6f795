"""A site in an f-string or a t-string is edited in place, and alike by every Python."""

import ast
import json
import os
import shutil
import subprocess
import sys

import pytest
import typing_extensions

from swarm_types_tools.compiler.plans.plan import UntypedSite
from swarm_types_tools.compiler.rewriting.scopes import end_of
from swarm_types_tools.compiler.rewriting.text import to_text

from . import generated_strings

# Each has a source, what it is built into, and its value. `ON(...)` is the site.
FROZEN = [
    ("""f"{[1].copy()} {d['k']}'" """, """f"{ON([1]).copy()} {d['k']}'" """, "[1] 2'"),
    ("f'é{[1].copy()!s:>{[4].copy()[0]}}'", "f'é{ON([1]).copy()!s:>{ON([4]).copy()[0]}}'", "é [1]"),
    ("f'{ [].copy() = }'", "f' [].copy() = { ON([]).copy()  !r}'", " [].copy() = []"),
    ("f'{[1].copy()[0]=:2}'", "f'[1].copy()[0]={ON([1]).copy()[0]:2}'", "[1].copy()[0]= 1"),
    ("f'{1=:{[2].copy()[0]}}'", "f'{1=:{ON([2]).copy()[0]}}'", "1= 1"),
    (
        """rf'\\d{ {"a"}.copy()=!s}'""",
        """rf'\\d {123:c}{34:c}a{34:c}{125:c}.copy()={ ON({"a"}).copy()!s}'""",
        """\\d {"a"}.copy()={'a'}""",
    ),
    (
        "f'\\1{1 * [].copy()=}'",
        "f'\\1{49:c} * [].copy()={1 * ON([]).copy()!r}'",
        "\x011 * [].copy()=[]",
    ),
    (
        "f'''a\r\n{[]\r\n.copy()=}'''",
        "f'''a\r\n[]{10:c}.copy()={ON([]\r\n).copy()!r}'''",
        "a\n[]\n.copy()=[]",
    ),
    ("""f"{f'{[].copy()}'}" """, """f"{f'{ON([]).copy()}'}" """, "[]"),
    (
        "(f'{{'  # {[].copy()}\n '{[].copy()}' f'\\N{DIGIT ONE}{[].copy()}')",
        "(f'{{'  # {[].copy()}\n '{[].copy()}' f'\\N{DIGIT ONE}{ON([]).copy()}')",
        "{{[].copy()}1[]",
    ),
]
if sys.version_info >= (3, 12):
    FROZEN.append(
        (
            'f"{[].copy() # Why?\n=}{"}"}"',
            'f"[].copy() {10:c}={ON([]).copy() # Why?\n!r}{"}"}"',
            "[].copy() \n=[]}",
        )
    )
if sys.version_info >= (3, 14):
    FROZEN.append(
        (
            "repr(t'{1}a{[].copy()=}')",
            "repr(__import__('swarm_types._templates', fromlist=['as_written']).as_written("
            "t'{1}a{ON([]).copy()!r}', {1: ('[].copy()=', '[].copy()')}))",
            "Template(strings=('', 'a[].copy()=', ''), interpolations=("
            "Interpolation(1, '1', None, ''), Interpolation([], '[].copy()', 'r', '')))",
        )
    )


def built(source):
    attributes = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Attribute))
    sites = [UntypedSite(end_of(node), node.attr, "") for node in attributes]
    return to_text(source.encode(), "x.py", sites).decode()


@pytest.mark.parametrize(("source", "expected", "value"), FROZEN)
def test_a_string_keeps_the_text_around_its_sites(source, expected, value):
    text = built(f"d = {{'k': 2}}\nx = {source}")
    for number in range(expected.count("ON(")):
        expected = expected.replace("ON(", f"__swarm_{number}__.on(", 1)
    assert text.partition("\nx = ")[2] == expected
    exec(text, names := {})
    assert names["x"] == value


@pytest.mark.parametrize(
    ("source", "argument"),
    [
        ('f"{[].copy()}"', "'copy'"),
        ("f'''{[].copy()}'''", '"copy"'),
        ("""f"{f'{[].copy()}'}" """, "(0x636f7079).to_bytes(4).decode()"),
    ],
)
def test_without_a_header_a_site_has_no_quote_of_the_strings_around_it(source, argument):
    text = built(f"def show():\n    return {source}\n")
    assert f".UntypedSite({argument}).on([]).copy()}}" in text
    exec(text, names := {})
    assert names["show"]() == "[]"


def check(outcomes):
    """`outcomes` are by seed. On lists, both routes must give what the source gives on swarms."""
    assert len(outcomes) > 150
    for seed, outcome in outcomes.items():
        assert outcome["added lines"] == 0, seed
        assert outcome["tree"] == outcome["source"], seed
        assert outcome["text"] == outcome["source"] or outcome["is disputed"], seed


def test_generated_strings_have_the_value_that_they_have_on_swarms():
    check({seed: found for seed in range(500) if (found := generated_strings.outcome(seed))})


@pytest.mark.slow
@pytest.mark.parametrize("version", ["3.11", "3.12", "3.13", "3.14", "3.15"])
def test_another_python_builds_the_same_bytes_and_runs_them(version, checkout, tmp_path):
    python = shutil.which(f"python{version}")
    is_there = python and not subprocess.run([python, "-V"], capture_output=True).returncode
    if not is_there or sys.version.startswith(version):
        pytest.skip(f"there is no other python{version} on the PATH")
    shutil.copy(typing_extensions.__file__, tmp_path)
    env = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [checkout, tmp_path]))}
    output = subprocess.check_output([python, generated_strings.__file__, "1000"], env=env)
    theirs = {seed: found for seed, found in enumerate(json.loads(output)) if found}
    check(theirs)
    ours = {seed: found for seed in theirs if (found := generated_strings.outcome(seed))}
    check(ours)
    assert [seed for seed in ours if ours[seed]["built"] != theirs[seed]["built"]] == []
