"""What `swarm-types stubs` copies from the user's source stays text, whatever it holds."""

import ast

import pytest

TEXTS = [
    'ends in a quote"',
    "ends in a backslash\\",
    "both \"\"\" and ''' kinds",
    '"""\nimport os\n"""',
    "C:\\new\\table \\N{DASH} \\x \\u12 {braces} %s",
    "nul\0 bell\a escape\x1b[2J delete\x7f end",
    "return\rfeed\x0cnext\x85line\u2028paragraph\u2029end",
    "lone \ud800 surrogate, right-to-left \u202e mark, é 魚 🐟",
    "first\n# type: ignore\n# mypy: ignore-errors\n# -*- coding: rot13 -*-",
]
DEFAULTS = {
    "None": "None",
    "True": "True",
    "-3": "-3",
    "0x10": "16",
    "1.5": "1.5",
    "1e999": "...",
    "0x" + "f" * 5000: "...",
    "-(2**3)": "...",
    "[]": "...",
    "print('ran')": "...",
    "f'{Fish}'": "...",
}
HEAD = "from swarm_types import Group, group\nclass Fish:\n"


def method(name, default="None", text="", options=""):
    return (
        f"    @group({options})\n    @classmethod\n"
        f"    def {name}(cls, school: 'Group[Fish]', value: object = {default}) -> None:\n"
        f"        {text!a}\n"
    )


@pytest.fixture(params=["true", "false"], ids=["native parser", "Python's parser"])
def expected(project, request):
    """What becomes of `TEXTS`. mypy's native parser holds no lone surrogate in a string."""
    if request.param == "true":
        pytest.importorskip("ast_serialize")
    settings = (project.root / "pyproject.toml").read_text()
    project.write({"pyproject.toml": f"{settings}native_parser = {request.param}\n"})
    if request.param == "false":
        return TEXTS
    return [text.replace("\ud800", "\ufffd") for text in TEXTS]


def members(project, methods):
    """Return the statements in the body of the stub's `GroupMethods`."""
    project.write({"sea.py": (HEAD + "".join(methods)).encode()})
    done = project.swarm_types("stubs", "sea.py")
    assert (done.returncode, done.stderr) == (0, "")
    source = (project.root / "typings/swarm_groups.pyi").read_text(encoding="utf-8")
    assert source.replace("\n", "").isprintable()
    return ast.parse(source).body[-1].body


def test_docstrings_and_string_defaults_read_back_unchanged(project, expected):
    methods = [method(f"m{n}", ascii(text), text) for n, text in enumerate(TEXTS)]
    found = members(project, methods)
    assert [ast.get_docstring(each) for each in found] == expected
    assert [each.args.defaults[0].value for each in found] == expected
    assert {len(each.body) for each in found} == {1}


def test_docstrings_of_properties_read_back_unchanged(project, expected):
    methods = [
        method(f"p{n}", text=text, options="property=True").replace(", value: object = None", "")
        for n, text in enumerate(TEXTS)
    ]
    found = members(project, methods)
    assert [each.target.id for each in found[::2]] == [f"p{n}" for n in range(len(TEXTS))]
    assert [each.value.value.replace("\n    ", "\n") for each in found[1::2]] == expected


def test_only_short_literal_defaults_are_copied(project):
    found = members(project, [method(f"m{n:02}", each) for n, each in enumerate(DEFAULTS)])
    assert [ast.unparse(each.args.defaults[0]) for each in found] == list(DEFAULTS.values())


def test_name_that_is_no_identifier_is_left_out(project):
    names = ["a b", "class", "x(self): ...\nimport os\ndef y", "", "größe"]
    found = members(project, [method(f"m{n}", options=f"name={x!r}") for n, x in enumerate(names)])
    assert [each.name for each in found] == ["größe"]
