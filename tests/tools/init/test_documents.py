"""Each edit of a TOML, INI or JSON file keeps the comments and the layout around it."""

import pytest

from swarm_types_tools.init.documents.ini import Ini
from swarm_types_tools.init.documents.jsonc import Jsonc
from swarm_types_tools.init.documents.toml import Toml


@pytest.fixture
def edited(tmp_path):
    def edit(kind, before, method, *arguments):
        (tmp_path / "file").write_bytes(before.encode())
        file = kind(tmp_path / "file")
        getattr(file, method)(*arguments)
        file.get()  # It can still be parsed.
        return file.new().decode()

    return edit


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", '[tool.a.b]\nc = ["x"]\n'),
        ("[tool.a.b]\n  d = 1", '[tool.a.b]\n  d = 1\n  c = ["x"]\n'),
        ('["tool".a.b]\n\n# Next\n[z]\n', '["tool".a.b]\nc = ["x"]\n\n# Next\n[z]\n'),
        ("[tool.a]\n\n# Next\n[z]\n", '[tool.a]\n\n[tool.a.b]\nc = ["x"]\n\n# Next\n[z]\n'),
        ("[tool.a]\nb.d = 1\ne = 2\n", '[tool.a]\nb.d = 1\nb.c = ["x"]\ne = 2\n'),
        ("[tool]\na.e = 1\nz.y = 2\n", '[tool]\na.e = 1\na.b.c = ["x"]\nz.y = 2\n'),
        ("tool.z = 1\n[tool.a.b]\n", 'tool.z = 1\n[tool.a.b]\nc = ["x"]\n'),
        ("[tool]\nz.y = 2\n", '[tool]\nz.y = 2\n\n[tool.a.b]\nc = ["x"]\n'),
        ("[tool]\na = {}  # f\n", '[tool]\na = {b = { c = ["x"] }}  # f\n'),
        (
            'd = """\n[tool.a.b]\n"""\n',
            'd = """\n[tool.a.b]\n"""\n\n[tool.a.b]\nc = ["x"]\n',
        ),
    ],
)
def test_toml_key_goes_into_its_table_however_that_is_written(edited, before, after):
    assert edited(Toml, before, "add", ("tool", "a", "b", "c"), "x") == after


def test_toml_key_of_the_top_level_goes_above_the_tables(edited):
    after = edited(Toml, "#:schema s\n# Errors\n[errors]\n", "put", ("a",), "x")
    assert after == '#:schema s\na = "x"\n\n# Errors\n[errors]\n'


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('p = ["a"]\n', 'p = ["x", "a"]\n'),
        ('p = [ "a", "x", "b" ]  # c\n', 'p = [ "x", "a", "b" ]  # c\n'),
        ('p = [\n  "a",  # A\n]\n', 'p = [\n  "x",\n  "a",  # A\n]\n'),
        ('p = [\n  "a",  # A\n  "x",  # X\n]\n', 'p = [\n  "x",  # X\n  "a",  # A\n]\n'),
        ('p = [\n  "a", "x",  # Both\n]\n', 'p = [\n  "x", "a",  # Both\n]\n'),
    ],
)
def test_toml_item_goes_first_with_its_comment(edited, before, after):
    assert edited(Toml, before, "put_first", ("p",), "x") == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[z]\n", "[z]\n\n[m]\np = x\n"),
        ("[m]\n  q = 1\n    2\n\n# Next\n[z]\n", "[m]\n  q = 1\n    2\n  p = x\n\n# Next\n[z]\n"),
        ("[m]\nP: a,b\n", "[m]\nP: x,a,b\n"),
        ("[m]\rq = 1\r", "[m]\rq = 1\rp = x\r"),
        ("[m]\np =\n", "[m]\np = x\n"),
        ("[m]\np =\n\ta,\n\t# X\n\tx,\nq = 1\n", "[m]\np =\n\t# X\n\tx,\n\ta,\nq = 1\n"),
        ("[m]\np = a,\n    b\n", "[m]\np = x,\n    a,\n    b\n"),
        ("[z]\nq =\n  [m]\n[m]\np = a\n", "[z]\nq =\n  [m]\n[m]\np = x, a\n"),
    ],
)
def test_ini_item_goes_first_with_its_comment(edited, before, after):
    assert edited(Ini, before, "put_first", ("m", "p"), "x") == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", '{\n    "k": ["x"]\n}\n'),
        ("{}", '{"k": ["x"]}\n'),
        ('{ "a": "//" }\n', '{ "a": "//", "k": ["x"] }\n'),
        ('{\n\t"a": 1 // }\n}\n// }\n', '{\n\t"a": 1, // }\n\t"k": ["x"]\n}\n// }\n'),
        ('{\n  "a": [\n    1,\n  ],\n}\n', '{\n  "a": [\n    1,\n  ],\n  "k": ["x"],\n}\n'),
        ('{"a": {"k": []}, /* , */ "k": ["y"]}\n', '{"a": {"k": []}, /* , */ "k": ["y", "x"]}\n'),
        ('{"k": [\n  "y", // Y\n]}\n', '{"k": [\n  "y", // Y\n  "x",\n]}\n'),
    ],
)
def test_json_gains_an_item_among_comments_and_trailing_commas(edited, before, after):
    assert edited(Jsonc, before, "add", ("k",), "x") == after
