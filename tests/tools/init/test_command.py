"""`init` as a whole: its report, its two modes, `--diff`, and files as users save them."""

import codecs
import subprocess

import pytest

OURS = "swarm-types @ git+https://git.example/st@c0ffee"
BEFORE = """\
[build-system]
requires = ["hatchling"]  # Größe
build-backend = "hatchling.build"

[project]
name = "shop"
dependencies = [
  "attrs",  # Records.
]

[tool.mypy]
strict = true

# Tests
[tool.pytest.ini_options]
addopts = "-q"
"""
AFTER = f"""\
[build-system]
requires = ["hatchling", "{OURS}"]  # Größe
build-backend = "swarm_types.backend:hatchling"

[project]
name = "shop"
dependencies = [
  "attrs",  # Records.
  "{OURS}",
]

[tool.mypy]
strict = true
plugins = ["swarm_types.mypy"]

[[tool.mypy.overrides]]
module = "*.*"
disable_error_code = ["swarm-plain-call"]

# Tests
[tool.pytest.ini_options]
addopts = "-q"

[dependency-groups]
dev = ["swarm-types[mypy] @ git+https://git.example/st@c0ffee"]

[tool.hatch.metadata]
allow-direct-references = true
"""


def test_report_says_what_each_mode_did(folder):
    folder.write({"pyproject.toml": BEFORE})
    assert folder.init().splitlines() == [
        "Changed pyproject.toml to:",
        f"- depend on {OURS}",
        "- install swarm-types[mypy] for development",
        "- let hatchling accept a dependency with a URL",
        "- have mypy load the plugin, before any other",
        "- have mypy reject calls that need compiling (swarm-plain-call)",
    ]
    assert folder.init("--compile").splitlines() == [
        "Changed pyproject.toml to:",
        "- turn off mypy's note on calls that need compiling (swarm-plain-call)",
        "- compile the project when it is installed, with swarm_types.backend:hatchling",
        "Left for you:",
        '- Install the project again, with "pip install -e ." or "uv sync".',
        "- If your editor uses pyright, Pylance, ty or pyrefly, add an empty [tool.pyright], "
        "[tool.ty] or [tool.pyrefly] to pyproject.toml, and run this command again.",
    ]
    assert folder.read() == AFTER


@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": BEFORE},
        {"pyproject.toml": BEFORE, "mypy.ini": "[mypy-*.*]\nenable_error_code = a, b\n"},
        {"setup.py": "", "setup.cfg": "[metadata]\nname = shop\n"},
        {"setup.py": ""},
        {"requirements.txt": "attrs"},
    ],
    ids=lambda files: "+".join(files),
)
def test_compiling_ends_alike_after_plain_init_and_is_not_undone_by_it(folder, files):
    folder.write(files)
    folder.init("--compile")
    compiled = folder.files()
    folder.init()
    assert folder.files() == compiled
    for path in compiled:
        path.unlink()
    folder.write(files)
    folder.init()
    folder.init("--compile")
    assert folder.files() == compiled


def test_diff_writes_nothing_and_is_a_patch_that_does_the_same(folder):
    folder.write({"setup.py": "", "setup.cfg": b"[metadata]\r\nname = shop"})
    before = folder.files()
    status, patch, report = folder.run("--compile", "--diff")
    assert (status, folder.files()) == (0, before)
    assert report.startswith("Would write pyproject.toml to:\n")
    assert "\nWould change setup.cfg to:\n" in report
    subprocess.run(["patch", "--binary", "-sp0"], input=patch.encode(), check=True)
    assert folder.init("--compile").startswith("Nothing to change.\n")


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace('"', "'"),
        lambda text: text.replace('  "', '\t"'),
        lambda text: text.replace("strict = true\n", "strict = true\r\n"),
        lambda text: "\ufeff" + text,
    ],
    ids=["crlf", "single quotes", "tabs", "mixed line ends", "byte order mark"],
)
def test_file_keeps_the_way_in_which_it_was_saved(folder, saved):
    folder.write({"pyproject.toml": saved(BEFORE).encode()})
    folder.init("--compile")
    assert folder.read() == saved(AFTER)


def test_byte_order_mark_that_hides_the_settings_from_mypy_is_named(folder):
    folder.write({"requirements.txt": "", "mypy.ini": codecs.BOM_UTF8 + b"[mypy]\n"})
    assert folder.left() == ["Save mypy.ini without its byte order mark, or mypy cannot read it."]


def test_python_that_is_too_old_is_named(folder):
    folder.write({"pyproject.toml": '[project]\nrequires-python = ">=3.9"\n'})
    assert folder.left() == [
        'pyproject.toml allows Python ">=3.9", but swarm-types needs 3.11 or later; '
        "raise it to that."
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("pyproject.toml", "[project]\nname = shop\n", "Invalid value (at line 2, column 8)"),
        ("pyproject.toml", '[project]\ndependencies = "a"', "project.dependencies is not a list"),
        ("pyproject.toml", "tool = 1", "tool is not a table"),
        ("pyproject.toml", "[tool.mypy.overrides]", "tool.mypy.overrides needs double brackets"),
        ("pyproject.toml", "[project]".encode("utf-16"), "it is not UTF-8"),
        (
            "mypy.ini",
            "[mypy]\n[mypy]\n",
            "While reading from 'mypy.ini' [line 2]: section 'mypy' already exists",
        ),
        (
            "pyrightconfig.json",
            '// a\n{"a" 1}',
            "Expecting ':' delimiter: line 2 column 6 (char 10)",
        ),
        ("pyrightconfig.json", "[]", "it holds no object"),
    ],
)
def test_file_that_cannot_be_read_is_refused(folder, name, content, cause):
    folder.write({"pyproject.toml": BEFORE} | {name: content})
    assert folder.refusal("--compile") == f"cannot read {name}: {cause}; correct that"


def test_folder_without_a_project_is_refused(folder):
    assert folder.refusal() == (
        "this folder has no pyproject.toml, setup.cfg, setup.py or requirements.txt; "
        "run the command in the root of a project"
    )


def test_one_read_only_file_keeps_all_from_changing(folder, monkeypatch):
    folder.write({"pyproject.toml": BEFORE, "mypy.ini": "[mypy]\n"})
    monkeypatch.setattr("os.access", lambda path, _: path.name != "mypy.ini")  # Even for root.
    assert folder.refusal() == "mypy.ini is read-only; no file has changed"
