"""mypy runs when something that a plan was made from has changed, and only then.

A cache that is damaged, full or another user's only costs time.
"""

import marshal
import os
import resource
import shutil
import subprocess
import time

import pytest
from filelock import FileLock

from swarm_types_tools.cache_folders import own_folder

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

    def run(preexec_fn=None, **variables):
        sea.write({"checks.log": ""})
        done = sea.swarm_types("run", "main.py", env=sea.env | variables, preexec_fn=preexec_fn)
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


def test_a_project_that_turns_mypys_cache_off_gets_no_plan_saved(project, run):
    project.write({"pyproject.toml": CONFIG + "incremental = false\n"})
    assert [run(), run()] == [("Herring", 1), ("Herring", 1)]


def replace_with_folder(path):
    path.unlink()
    (path / "inside").mkdir(parents=True)


def replace_with_file(path):
    shutil.rmtree(path)
    path.write_text("not a folder")


def edit(change):
    return lambda path: path.write_bytes(change(path.read_bytes()))


DAMAGE = {
    "garbage": edit(lambda content: b"not a cache"),
    "cut short": edit(lambda content: content[: len(content) // 2]),
    "still readable": edit(lambda content: content.replace(b"Herring", b"Sardine")),
    "another shape": edit(lambda content: marshal.dumps((1, 2))),
    "a folder": replace_with_folder,
}


def cached(project, pattern):
    found = list((project.root / ".mypy_cache").glob(pattern))
    assert found
    return found


def test_a_damaged_plan_costs_one_check_and_damaged_code_none(project, run):
    for folder in cached(project, "swarm-types/[cp]*[es]"):  # They hold another program's files.
        shutil.rmtree(folder)
    assert run() == ("Herring", 1)
    for name, damage in DAMAGE.items():
        for pattern, checks in ("swarm-types/code/*", 0), ("swarm-types/plans/*", 1):
            for path in cached(project, pattern):
                damage(path)
            assert [run(), run()] == [("Herring", checks), ("Herring", 0)], name
    assert all(path.is_file() for path in cached(project, "swarm-types/[cp]*/*"))


@pytest.mark.parametrize(
    ("name", "setting"),
    [
        ("still readable", ""),
        pytest.param("garbage", "", marks=pytest.mark.slow),
        pytest.param("a folder", "sqlite_cache = false\n", marks=pytest.mark.slow),
    ],
)
def test_damage_to_mypys_own_cache_costs_one_check(project, run, name, setting):
    project.write({"pyproject.toml": CONFIG + setting})
    assert run() == ("Herring", 1)
    for path in cached(project, "swarm-types/3.*/**/*"):
        if path.is_file() and path.name != "checksums.json":
            DAMAGE[name](path)
    project.write({"main.py": f"{MAIN}# An edit.\n"})
    assert [run(), run()] == [("Herring", 1), ("Herring", 0)]


@pytest.mark.parametrize(
    "pattern",
    [
        "swarm-types/[cp]*[es]",
        pytest.param("swarm-types/3.*", marks=pytest.mark.slow),
        pytest.param("swarm-types", marks=pytest.mark.slow),
    ],
)
def test_a_file_in_the_place_of_a_folder_is_replaced(project, run, pattern):
    assert run() == ("Herring", 1)
    folders = cached(project, pattern)
    for folder in folders:
        replace_with_file(folder)
    project.write({"shop.py": SHOP.format("Sardine")})
    assert [run(), run()] == [("Sardine", 1), ("Sardine", 0)]
    assert all(folder.is_dir() for folder in folders)


def test_mypy_keeps_its_cache_after_a_syntax_error(project, run):
    project.write({"pyproject.toml": CONFIG + "verbosity = 1\n"})
    run()
    project.write({"main.py": f"{MAIN}(\n"})
    assert "[syntax]" in run()[0]
    project.write({"main.py": f"{MAIN}# An edit.\n"})
    assert "Metadata fresh for sea:" in run()[0]


def limit_files_to(size):
    """Return what makes a process fail to write more to a file, as on a full disk."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.parametrize("size", [40_000, pytest.param(10, marks=pytest.mark.slow)])
def test_a_full_disk_costs_only_time(project, run, size):
    shutil.rmtree(project.root / ".mypy_cache")
    # Python itself would leave half-written bytecode.
    assert run(limit_files_to(size), PYTHONDONTWRITEBYTECODE="1")[0] == "Herring"
    assert run()[0] == "Herring"
    assert run() == ("Herring", 0)


@pytest.mark.slow
def test_scan_gives_the_same_report_on_a_full_disk(sea):
    sea.write({"main.py": "import sea\n[sea.Fish()].who()\n"})
    expected = sea.swarm_types("scan", ".")
    assert expected.stdout.startswith("main.py:2: ")
    shutil.rmtree(sea.root / ".mypy_cache")
    sea.env["PYTHONDONTWRITEBYTECODE"] = "1"
    done = sea.swarm_types("scan", ".", preexec_fn=limit_files_to(40_000))
    assert (done.stdout, done.stderr) == (expected.stdout, "")


def test_a_plugin_that_fails_is_reported_once_and_not_run_again(project, run):
    project.write({"counter.py": COUNTER.replace("return Plugin", "raise OSError('No luck')")})
    output, checks = run()
    assert output.count('swarm-types: error: the mypy plugin "counter.py" has failed:\n') == 1
    assert (output.count("OSError: No luck"), checks) == (1, 1)


def test_a_crash_of_mypy_is_reported_once(project, run):
    crash = "import mypy.build\nmypy.build.build = lambda *args, **kwargs: 1 / 0\n"
    project.write({"site/sitecustomize.py": crash})
    output, _ = run(PYTHONPATH="site")
    assert (output.count("Traceback"), output.count("ZeroDivisionError")) == (1, 1)


def test_a_start_that_waits_says_so(project, run):
    lock = project.root / ".mypy_cache/swarm-types/plans/lock"
    options = {"cwd": project.root, "env": project.env, "text": True}
    options |= {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with FileLock(lock):
        start = subprocess.Popen([project.command, "run", "main.py"], **options)
        line = start.stderr.readline()
    assert line == f"swarm-types: waiting for another process's type check, which holds {lock}\n"
    assert start.communicate() == ("Herring\n", "")
    with FileLock(lock):
        assert run() == ("Herring", 0)


def test_only_its_owner_can_read_the_cache(project, run):
    folder = project.root / ".mypy_cache/swarm-types"
    folder.chmod(0o755)  # As an earlier release has left it.
    assert run(lambda: os.umask(0)) == ("Herring", 1)
    assert folder.stat().st_mode & 0o777 == 0o700
    files = [path for path in cached(project, "swarm-types/[cp]*/*") if path.name != "lock"]
    assert {path.stat().st_mode & 0o777 for path in files} == {0o600}


def test_a_second_user_gets_a_folder_of_their_own(tmp_path, monkeypatch):
    (tmp_path / "cache").mkdir()
    assert own_folder(str(tmp_path), "cache") == f"{tmp_path}/cache"
    other = os.geteuid() + 1
    monkeypatch.setattr(os, "geteuid", lambda: other)
    assert own_folder(str(tmp_path), "cache") == f"{tmp_path}/cache-{other}"
