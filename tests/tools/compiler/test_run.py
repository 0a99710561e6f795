"""`swarm-types run` is `python` to the program, and mypy to the project."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

COMMAND = Path(sys.executable).with_name("swarm-types")

SEA = """
    from collections.abc import Iterable
    from typing import Self
    from swarm_types import group

    class Fish:
        @group
        @classmethod
        def who(cls, school: Iterable[Self], divisor: int = 1) -> str:
            return cls.__name__ * (1 // divisor)

        @group
        @classmethod
        def same(cls, school: list[Self]) -> list[Self]:
            return school

    class Herring(Fish): ...
    class Sardine(Fish): ...
"""


def outcome(done):
    return done.stdout, done.stderr, done.returncode


def test_the_game_prints_the_same_under_run_and_after_build(project, checkout):
    project.write({"pyproject.toml": None})
    (project.root / "my game").mkdir()
    for name in "game.py", "sea.py":
        shutil.copy(checkout / "examples" / name, project.root / "my game")
    expected = (
        "Shark alive with 100 hitpoints.\n"
        "Shark defeated with -9900 hitpoints.\n"
        "20 herrings taunt their victim.\n"
    )
    assert outcome(project.swarm_types("run", "my game/game.py")) == (expected, "", 0)
    assert outcome(project.swarm_types("build", "my game", "--out", "out put")) == ("", "", 0)
    assert outcome(project.python("out put/my game/game.py")) == (expected, "", 0)


PROBE = """
    import atexit, os, sys
    import sea, shlex, gettext

    def unused() -> str:
        return [sea.Fish()].who()

    print(sys.argv, sys.path, repr(sys.stdin.read()), gettext.__file__, shlex.__file__)
    print(__name__, __file__, __package__, __doc__, globals()["__spec__"] is None)
    print(vars(sys.modules["__main__"]) is globals(), "mypy" in sys.modules)
    print(sorted(os.environ.keys() - {"SWARM_TYPES_RUN"}))
    atexit.register(print, "at exit")
    sys.exit(7)
"""


@pytest.mark.parametrize(
    "target", [["@tool"], ["./pkg/probe.py"], ["-m", "pkg.probe"], ["-m", "pkg"]], ids=" ".join
)
def test_the_program_sees_what_python_would_show_it(project, target):
    files = dict.fromkeys(["@tool", "pkg/probe.py", "pkg/__main__.py"], PROBE)
    # argparse imports the standard library's gettext before the program starts.
    files |= dict.fromkeys(["gettext.py", "pkg/gettext.py", "pkg/__init__.py"], "")
    project.write(files | dict.fromkeys(["sea.py", "pkg/sea.py"], SEA))
    arguments = [*target, "-h", "--", "-m", "a b", "", "--out"]
    expected = outcome(project.python(*arguments, input="é\n"))
    assert expected[1:] == ("", 7)
    assert outcome(project.swarm_types("run", *arguments, input="é\n")) == expected


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_reaches_the_program(project, number):
    project.write({"main.py": "import time\nprint('ready', flush=True); time.sleep(600)\n"})

    def stopped(*command):
        with subprocess.Popen(
            [*command, "main.py"],
            cwd=project.root,
            env=project.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        ) as process:
            assert process.stdout.readline() == b"ready\n"
            process.send_signal(number)
            return process.stderr.read().splitlines()[-1:], process.wait()

    last_words = [b"KeyboardInterrupt"] if number == signal.SIGINT else []
    assert stopped(COMMAND, "run") == stopped(sys.executable) == (last_words, -number)


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
def test_a_check_that_is_stopped_says_so_briefly(project):
    project.write({"pyproject.toml": "tool.mypy.plugins = ['stop.py']\n", "main.py": "print(1)\n"})
    project.write({"stop.py": "import os, time\nos.kill(os.getppid(), 2)\ntime.sleep(500)\n"})
    done = project.swarm_types("run", "main.py")
    assert outcome(done) == ("", "", 130)
    project.write({"stop.py": "import os\nos.kill(os.getpid(), 9)\n"})
    message = "swarm-types: error: mypy stopped without an answer; it has crashed or was killed\n"
    assert outcome(project.swarm_types("run", "main.py")) == ("", message, 2)


@pytest.mark.skipif(os.name != "posix", reason="uses a shell")
def test_a_program_runs_with_its_standard_streams_closed(project):
    main = "import pathlib, sea\npathlib.Path('out').write_text([sea.Herring()].who())\n"
    project.write({"sea.py": SEA, "main.py": main})
    assert project.run("sh", "-c", '"$0" run main.py <&- >&- 2>&-', COMMAND).returncode == 0
    assert (project.root / "out").read_text() == "Herring"


def test_a_traceback_is_the_one_that_an_ordinary_method_would_give(project):
    main = """
        import sea
        def chain(school: list[sea.Fish]) -> str:
            return (
                school
                .same()
                .who(0)
            )
        label = "é" + sea.school.who() + chain(sea.school)
    """
    ordinary = """
        class Fish:
            def same(self): return self
            def who(self, divisor=1): return "Fish" * (1 // divisor)
        school = Fish()
    """
    project.write({"sea.py": ordinary, "main.py": main})
    expected, _, _ = project.python("main.py").stderr.partition("sea.py")
    assert 'main.py", line 6, in chain\n    .who(0)\n' in expected
    project.write({"sea.py": SEA + "    school = [Fish()]\n"})
    done = project.swarm_types("run", "main.py")
    assert (done.stderr.partition("sea.py")[0], done.returncode) == (expected, 1)
    assert done.stderr.count("File") == 3


def test_pdb_steps_through_the_users_lines(project):
    main = """
        import sea
        def main() -> None:
            school = [sea.Herring()]
            for _ in range(2):
                school.who()
                if _ == 0: breakpoint()
        main()
    """
    project.write({"sea.py": SEA, "main.py": main})
    commands = "break 5\ncontinue\nstep\nwhere\ncontinue\n"
    shown = project.swarm_types("run", "main.py", input=commands).stdout
    root = project.root
    assert f"> {root}/main.py(5)main()\n-> school.who()\n" in shown
    assert f"{root}/main.py(5)main()\n-> school.who()\n> {root}/sea.py(6)who()\n" in shown


def test_pdb_starts_a_module_compiled(project):
    project.write({"sea.py": SEA, "main.py": "import sea\nprint([sea.Herring()].who())\n"})
    shown = project.swarm_types("run", "-m", "pdb", "-m", "main", input="next\nnext\n").stdout
    assert "main.py(2)<module>()\n-> print([sea.Herring()].who())\n(Pdb) Herring\n" in shown


def test_coverage_measures_the_users_lines(project):
    main = """
        import sea
        school = [sea.Herring()]
        if not (school
                .same()
                .who()):
            school.who()
        school.who()
    """
    project.write({"sea.py": SEA, "main.py": main})
    done = project.python("-m", "coverage", "run", "--branch", COMMAND, "run", "main.py")
    assert outcome(done) == ("", "", 0)
    report = project.python("-m", "coverage", "report", "-m", "--include=main.py").stdout
    assert report.splitlines()[2].split() == ["main.py", "5", "1", "2", "1", "71%", "6"]


def test_a_caller_follows_a_change_in_another_module(project):
    shop = "import sea\ndef stock() -> list[sea.{}]:\n    return []\n"
    project.write(
        {
            "sea.py": SEA,
            "shop.py": shop.format("Fish"),
            "agent.py": "from shop import stock as stock\n",
            "caller.py": "import agent\nprint(agent.stock().who())\n",
            "main.py": "import caller\n",
        }
    )
    assert project.swarm_types("run", "main.py").stdout == "Fish\n"
    project.write({"shop.py": shop.format("Herring")})
    assert project.swarm_types("run", "main.py").stdout == "Herring\n"

    # mypy alone would not notice this one: the size and the time stay. Nor would Python.
    before = (project.root / "shop.py").stat()
    project.write({"shop.py": shop.format("Sardine")})
    os.utime(project.root / "shop.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert project.swarm_types("run", "main.py").stdout == "Sardine\n"

    failure = "AttributeError: 'list' object has no attribute 'who'"
    assert project.python("main.py").stderr.splitlines()[-1] == failure
    assert list(project.root.glob("__pycache__/caller.*.pyc"))  # Which `run` must not use:
    assert project.swarm_types("run", "main.py").stdout == "Sardine\n"


def test_a_module_that_is_edited_and_reloaded_is_compiled_again(project):
    main = """
        import importlib, pathlib, caller
        path = pathlib.Path(caller.__file__)
        path.write_text("\\n" + path.read_text().replace("Herring", "Sardine"))
        importlib.reload(caller)
    """
    caller = "import sea\nprint([sea.Herring()].who())\n"
    project.write({"sea.py": SEA, "main.py": main, "caller.py": caller})
    assert outcome(project.swarm_types("run", "main.py")) == ("Herring\nSardine\n", "", 0)


def test_errors_stop_the_program_with_mypys_output(project):
    project.write(
        {
            "mypy.ini": "[mypy]\ndisallow_untyped_defs = True\nshow_column_numbers = True\n",
            "main.py": "import other\nprint('ran')\nx: int = ''\n",
            "other.py": "def f(): ...\n",
            "broken.py": "print('ran')\n(\n",
        }
    )
    expected = project.python("-P", "-m", "mypy", "main.py").stdout
    assert expected.endswith("Found 2 errors in 2 files (checked 1 source file)\n")
    assert outcome(project.swarm_types("run", "main.py")) == ("", expected, 1)
    done = project.swarm_types("run", "broken.py")
    assert (done.stdout, done.stderr.splitlines()[1], done.returncode) == (
        "",
        "Found 1 error in 1 file (errors prevented further checking)",
        2,
    )


def test_nothing_counts_in_a_body_that_mypy_does_not_check(project):
    main = "import sea\ndef f():\n    return len(1), [sea.Fish()].who('')\nprint('ran')\n"
    project.write({"sea.py": SEA, "main.py": main})
    assert outcome(project.swarm_types("run", "main.py")) == ("ran\n", "", 0)
    project.write({"main.py": f"# mypy: check-untyped-defs\n{main}"})
    assert project.swarm_types("run", "--lenient", "main.py").stderr.splitlines()[:-1] == [
        'main.py:4: error: Argument 1 to "who" of "Fish" has incompatible type "str"; '
        'expected "int"  [arg-type]'
    ]


def test_no_setting_hides_a_site(project):
    config = """
        [tool.mypy]
        plugins = ["swarm_types.mypy", "noisy.py"]
        mypy_path = "src"
        pretty = true
        show_error_context = true
        show_error_end = true
        show_absolute_path = true
        hide_error_codes = true
        warn_unused_ignores = true
        cache_dir = "/dev/null"
        overrides = [{module = "main", enable_error_code = ["swarm-plain-call"]}]
    """
    noisy = "from mypy.plugin import Plugin\nprint('noise')\ndef plugin(_): return Plugin\n"
    main = """
        import sea
        def f() -> None:
            print([sea.Fish()].who())
            print([sea.Herring()].who())  # type: ignore[swarm-plain-call]
        f()
    """
    project.write({"pyproject.toml": config, "noisy.py": noisy, "sea.py": SEA, "main.py": main})
    assert outcome(project.swarm_types("run", "main.py")) == ("Fish\nHerring\n", "noise\n", 0)


def test_source_on_the_path_is_compiled_and_its_errors_are_its_own(project, tmp_path):
    library = "import sea\nwrong: int = ''\ndef ask() -> str:\n    return [sea.Herring()].who()\n"
    project.write({"../editable/sea.py": SEA, "../editable/library.py": library})
    project.write({"main.py": "import library\nprint(library.ask())\n"})
    env = project.env | {"PYTHONPATH": str(tmp_path / "editable")}
    assert outcome(project.swarm_types("run", "main.py", env=env)) == ("Herring\n", "", 0)


def test_a_tool_that_imports_the_project_by_name_gets_it_compiled(project):
    test = """
        import unittest, sea
        from . import data
        class Case(unittest.TestCase):
            def test_who(self):
                self.assertEqual([data.Sprat()].who(), "Sprat")
    """
    project.write(
        {
            "sea.py": SEA,
            "checks/test_who.py": test,
            "checks/data.py": "import sea\nclass Sprat(sea.Fish): ...\n",
            "checks/template.py": "{% not Python %}\n",
        }
    )
    done = project.swarm_types("run", "-m", "unittest", "checks.test_who")
    assert (done.stderr.splitlines()[-1], done.returncode) == ("OK", 0), done.stderr


def test_two_runs_at_once_share_the_cache(project):
    project.write({"sea.py": SEA, "main.py": "import sea\nprint([sea.Herring()].who())\n"})
    options = {"cwd": project.root, "env": project.env, "stdout": subprocess.PIPE}
    runs = [subprocess.Popen([COMMAND, "run", "main.py"], **options) for _ in range(3)]
    assert [each.communicate()[0] for each in runs] == [b"Herring\n"] * 3


def test_a_target_that_does_not_exist_is_named(project):
    message = "swarm-types: error: nowhere.py is not a file; name a script, or a module after -m\n"
    assert outcome(project.swarm_types("run", "nowhere.py")) == ("", message, 2)
    for done in project.python("-m", "nowhere"), project.swarm_types("run", "-m", "nowhere"):
        # Each line starts with its interpreter, which has several names.
        interpreter, _, line = done.stderr.partition(": ")
        assert Path(interpreter).samefile(sys.executable)
        assert (done.stdout, line, done.returncode) == ("", "No module named nowhere\n", 1)
