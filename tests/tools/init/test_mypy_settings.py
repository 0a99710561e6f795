"""The plugin and the gate go into the file that mypy reads, and take effect there."""

import io
import sys

import pytest
from mypy.main import process_options

from swarm_types_mypy import codes

PROJECT = '[project]\nname = "shop"\n'
INI, TOML = "[mypy]\nplugins = other\n", '[tool.mypy]\nplugins = ["other"]\n'
MODULES = "main", "shop", "shop.orders", "tests.unit.test_orders"
CODE = "swarm-plain-call"


def read_by_mypy():
    complaints = io.StringIO()
    _, options = process_options(["-c", ""], stdout=complaints, stderr=complaints)
    assert complaints.getvalue() == ""
    return options


def states():
    """Return what mypy makes of a call that needs compiling, in each of `MODULES`."""
    options = read_by_mypy()
    assert CODE not in options.enable_error_code + options.disable_error_code
    found = []
    for own in map(options.clone_for_module, MODULES):
        is_off = codes.PLAIN_CALL in own.disabled_error_codes
        found.append("error" if codes.PLAIN_CALL in own.enabled_error_codes else is_off and "off")
    return found


@pytest.fixture(autouse=True)
def without_traces_of_mypy(monkeypatch):
    monkeypatch.setenv("MYPY_CONFIG_FILE_DIR", "")


@pytest.mark.parametrize(
    ("files", "chosen"),
    [
        ({"mypy.ini": INI, ".mypy.ini": INI, "pyproject.toml": TOML}, "mypy.ini"),
        ({".mypy.ini": INI, "pyproject.toml": TOML}, ".mypy.ini"),
        ({"pyproject.toml": TOML, "setup.cfg": INI}, "pyproject.toml"),
        ({"pyproject.toml": PROJECT, "setup.cfg": INI}, "setup.cfg"),
        ({"pyproject.toml": 'tool.mypy.plugins = "other, swarm_types.mypy"'}, "pyproject.toml"),
        ({"pyproject.toml": 'tool.mypy = {plugins = ["other"], overrides = []}'}, "pyproject.toml"),
        ({"pyproject.toml": 'tool.mypy = {plugins = ["other"]}'}, "pyproject.toml"),
    ],
)
def test_plugin_is_first_and_code_is_set_for_every_module(folder, files, chosen):
    folder.write(files)
    folder.init()
    options = read_by_mypy()
    assert (options.config_file, options.plugins) == (chosen, ["swarm_types.mypy", "other"])
    assert states() == ["error"] * 4
    folder.init("--compile")
    assert states() == ["off"] * 4


@pytest.mark.parametrize(
    ("name", "chosen"),
    [("pyproject.toml",) * 2, ("setup.cfg",) * 2, ("requirements.txt", "mypy.ini")],
)
def test_project_without_settings_gets_them_and_no_new_pyproject(folder, name, chosen):
    folder.write({name: ""})
    folder.init()
    assert read_by_mypy().config_file == chosen
    assert states() == ["error"] * 4


def test_file_in_a_folder_above_is_edited_within_the_repository(folder, monkeypatch):
    folder.write({"mypy.ini": INI, "a/pyproject.toml": PROJECT, "b/pyproject.toml": PROJECT})
    (folder.root / "b" / ".git").mkdir()
    monkeypatch.chdir("b")
    folder.init()
    assert (read_by_mypy().config_file, folder.read("mypy.ini")) == ("pyproject.toml", INI)
    monkeypatch.chdir("../a")
    assert folder.left() == [
        "Other projects may read ../mypy.ini too. Set them up in the same way, or narrow its "
        'pattern "*.*" to the modules of this one.'
    ]
    assert (read_by_mypy().config_file, states()) == ("../mypy.ini", ["error"] * 4)


def test_file_for_all_of_the_users_projects_is_left_alone(folder):
    folder.write({"../.mypy.ini": INI, "pyproject.toml": PROJECT})
    path = folder.root.parent / ".mypy.ini"
    assert folder.left() == [f"mypy no longer reads {path} here. Copy what you need from it."]
    assert (path.read_text(), read_by_mypy().config_file) == (INI, "pyproject.toml")


@pytest.mark.parametrize(
    "settings",
    [
        f'[tool.mypy]\nenable_error_code = ["{CODE}", "truthy-bool"]',
        f'[[tool.mypy.overrides]]\nmodule = ["main", "shop.*"]\nenable_error_code = "{CODE}"',
        '[[tool.mypy.overrides]]\nmodule = "*.*"\n'
        '[[tool.mypy.overrides]]\nmodule = "*.*"\ndisable_error_code = ["misc"]',
    ],
)
def test_earlier_setting_of_the_code_gives_way(folder, settings):
    folder.write({"pyproject.toml": settings})
    folder.init()
    assert states() == ["error"] * 4
    folder.init("--compile")
    assert states() == ["off"] * 4


def test_note_that_the_user_has_turned_off_stays_so(folder):
    folder.write({"setup.cfg": f"[mypy]\n[mypy-shop.*]\ndisable_error_code = {CODE}\n"})
    folder.init()
    assert states() == [False, "off", "off", False]


def test_exception_in_a_compiled_project_stays(folder):
    sections = f"[mypy-*.*]\ndisable_error_code = {CODE}\n[mypy-main]\nenable_error_code = {CODE}"
    folder.write({"setup.cfg": f"[mypy]\n{sections}"})
    folder.init("--compile")
    assert states() == ["error", "off", "off", "off"]


def test_daemon_applies_the_gate(project, example):
    project.write({"main.py": example})
    assert project.swarm_types("init").returncode == 0
    daemon = sys.executable, "-m", "mypy.dmypy"
    try:
        runs = [project.run(*daemon, "run", "--timeout=60", "main.py") for _ in range(2)]
    finally:
        project.run(*daemon, "stop")
    for done in runs:
        (error,) = (line for line in done.stdout.splitlines() if ": error: " in line)
        assert error.startswith(f"main.py:{len(example.splitlines())}: ")
        assert (error.endswith(f"[{CODE}]"), done.returncode) == (True, 1)
