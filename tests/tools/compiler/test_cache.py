"""mypy runs when something that a plan was made from has changed, and only then."""

import os
import shutil
import subprocess
import time

import pytest

CONFIG = '[tool.mypy]\nplugins = ["swarm_types.mypy", "counter.py"]\n'
COUNTER = """
    from mypy.plugin import Plugin
    def plugin(version):
        with open("checks.log", "a") as log:
            log.write(".")
        return Plugin
"""
SHOP = "import sea\ndef stock() -> list[sea.{}]:\n    return []\n"
MAIN = "import shop\nprint(shop.stock().who())\n"


@pytest.fixture
def run(sea):
    """Return what the program prints, and how often mypy has run for that."""
    sea.configure({"pyproject.toml": CONFIG, "counter.py": COUNTER}, "run")
    sea.write({"main.py": MAIN, "shop.py": SHOP.format("Herring")})

    def run(**variables):
        sea.write({"checks.log": ""})
        done = sea.swarm_types("run", "main.py", env=sea.env | variables)
        return (done.stdout + done.stderr).strip(), len((sea.root / "checks.log").read_text())

    return run


def test_mypy_does_not_run_for_files_that_were_only_touched_or_are_not_code(project, run):
    assert [run(), run()] == [("Herring", 1), ("Herring", 0)]
    (project.root / "shop.py").touch()
    project.write({"notes.txt": "", "db.sqlite3": ""})
    assert run() == ("Herring", 0)


def test_an_unchanged_start_imports_mypy_in_no_process(project, run):
    imports = [run(PYTHONPROFILEIMPORTTIME="1")[0].split() for _ in range(2)]
    assert ["mypy" in names for names in imports] == [True, False]


@pytest.mark.parametrize("age", [0, 2.1], ids=["just written", "older than any clock's tick"])
def test_an_edit_that_keeps_size_and_time(project, run, age):
    time.sleep(age)
    assert [run(), run()] == [("Herring", 1), ("Herring", 0)]
    before = (project.root / "shop.py").stat()
    project.write({"shop.py": SHOP.format("Sardine")})
    os.utime(project.root / "shop.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert [run(), run()] == [("Sardine", 1), ("Sardine", 0)]


@pytest.mark.parametrize("new", ["shop/__init__.py", "shop.pyi"])
def test_a_new_module_and_a_deleted_one(project, run, new):
    assert run()[0] == "Herring"
    project.write({new: SHOP.format("Sardine")})
    assert run()[0] == "Sardine"
    project.write({new: None})
    assert run()[0] == "Herring"
    project.write({"shop.py": None})
    shutil.rmtree(project.root / "shop", ignore_errors=True)
    assert run()[0].startswith("main.py:1: error: Cannot find implementation or library stub")


@pytest.mark.parametrize("how", ["edited", "in a new file", "in a variable", "MYPYPATH"])
def test_a_changed_setting(project, run, how):
    project.write({"types/shop.pyi": SHOP.format("Sardine")})
    if how == "in a variable":
        project.write({"pyproject.toml": CONFIG + 'mypy_path = "$FOLDER"\n'})
    assert run(FOLDER="nothing")[0] == "Herring"
    if how == "edited":
        project.write({"pyproject.toml": CONFIG + 'mypy_path = "types"\n'})
    elif how == "in a new file":
        project.write({"mypy.ini": "[mypy]\nmypy_path = types\n"})
    variables = {"MYPYPATH": "types"} if how == "MYPYPATH" else {}
    assert run(FOLDER="types", **variables)[0] == "Sardine"


def test_an_upgraded_dependency(project, run):
    packages = project.root.parent / "site-packages"
    main = """
        import collections.abc as abc, supplier, swarm_types
        @swarm_types.extend(int)
        def unit(items: abc.Iterable[int]) -> str: return "int"
        @swarm_types.extend(str, name="unit")
        def text(items: abc.Iterable[str]) -> str: return "str"
        print(supplier.stock().unit())
    """
    project.write({"main.py": main, f"{packages}/supplier/py.typed": ""})
    for element in "int", "str":
        library = f"def stock() -> list[{element}]:\n    return []\n"
        project.write({f"{packages}/supplier/__init__.py": library})
        os.utime(packages / "supplier/__init__.py", (10**9, 10**9))  # As some installers do.
        path = str(packages)
        assert [run(PYTHONPATH=path), run(PYTHONPATH=path)] == [(element, 1), (element, 0)]


def test_modules_that_are_imported_by_name_are_checked_once(project, run):
    names = [f"plugin_{number}" for number in range(3)]
    project.write({f"{name}/__init__.py": MAIN for name in names})
    project.write({"main.py": f"for name in {names}:\n    __import__(name)\n"})
    assert [run()[0], run()] == ["Herring\nHerring\nHerring", ("Herring\nHerring\nHerring", 0)]
    project.write({"shop.py": SHOP.format("Sardine")})
    assert run() == ("Sardine\nSardine\nSardine", 1)


def test_eight_workers_that_start_at_once_wait_for_one_check(project, run):
    for element in "Herring", "Sardine":
        project.write({"shop.py": SHOP.format(element), "checks.log": ""})
        options = {"cwd": project.root, "env": project.env, "stdout": subprocess.PIPE}
        workers = [
            subprocess.Popen([project.command, "run", "main.py"], text=True, **options)
            for _ in range(8)
        ]
        assert [worker.communicate()[0] for worker in workers] == [f"{element}\n"] * 8
        assert (project.root / "checks.log").read_text() == "."


def test_a_damaged_cache_costs_only_a_check(project, run):
    assert run() == ("Herring", 1)
    for folder in "plans", "code":
        for path in (project.root / ".mypy_cache/swarm-types" / folder).iterdir():
            path.write_bytes(path.read_bytes()[:50])
    assert run() == ("Herring", 1)


def test_a_project_that_turns_mypys_cache_off_gets_no_plan_saved(project, run):
    project.write({"pyproject.toml": CONFIG + "incremental = false\n"})
    assert [run(), run()] == [("Herring", 1), ("Herring", 1)]
