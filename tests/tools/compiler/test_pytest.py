"""`pytest --swarm`."""

import pytest

SEA = """
    from collections.abc import Sequence
    from typing import Self
    from swarm_types import group

    class Fish:
        @group
        @classmethod
        def size(cls, school: Sequence[Self], divisor: int = 1) -> int:
            return len(school) // divisor

        @group(property=True)
        @classmethod
        def kind(cls, school: Sequence[Self]) -> str:
            return cls.__name__

        def __repr__(self) -> str:
            return "><>"

    class Herring(Fish): ...
"""

SHOP = """
    from .sea import Herring
    def label(is_full: bool = False) -> str:
        stock = [Herring()]
        if is_full:
            return stock.kind * stock.size()
        return stock.kind
"""

CONFTEST = """
    import pytest
    from fishery.sea import Fish
    KIND = [Fish()].kind
    @pytest.fixture
    def kind():
        return KIND
"""

TEST = """
    from fishery import sea, shop
    def test_kinds(kind):
        herrings = [sea.Herring()]
        assert (kind, shop.label(), herrings.kind) == ("Fish", "Herring", "Herring")
"""


@pytest.fixture
def suite(project):
    """A `src` layout, whose tests have two files of each name and a plugin that mypy cannot see."""
    plugin = "from fishery.sea import Fish\nassert [Fish()].size() == 1\n"
    project.write(
        {
            "pyproject.toml": """
                [tool.pytest.ini_options]
                pythonpath = ["src"]
                testpaths = ["tests"]
            """,
            "src/fishery/__init__.py": "",
            "src/fishery/sea.py": SEA,
            "src/fishery/shop.py": SHOP,
            "src/fishery/plugin.py": plugin,
            "conftest.py": "pytest_plugins = ['fishery.plugin']\n",
            "tests/a/conftest.py": CONFTEST,
            "tests/a/test_a.py": TEST,
            "tests/b/conftest.py": CONFTEST,
            "tests/b/test_b.py": TEST,
            "scratch/test_never_collected.py": "wrong: int = ''\n",
        }
    )
    return project


def run_pytest(project, *arguments, **options):
    """Run pytest with no other plugin than those that `arguments` name."""
    env = project.env | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "COLUMNS": "200"}
    return project.python("-m", "pytest", "-p", "swarm_types", "-q", *arguments, env=env, **options)


def summary(done):
    return done.stdout.splitlines()[-1].partition(" in ")[0] if done.stdout else done.stderr


def test_a_suite_runs_compiled_however_pytest_is_asked(suite):
    for arguments, expected in [
        ([], "2 passed"),
        (["--import-mode=importlib", "--assert=plain"], "2 passed"),
        (["tests/b/test_b.py::test_kinds"], "1 passed"),
    ]:
        done = run_pytest(suite, "--swarm", *arguments)
        assert summary(done) == expected, done.stdout

    cover = "-p", "pytest_cov", "--cov=src", "--cov-branch", "--cov-report=term-missing"
    done = run_pytest(suite, "--swarm", *cover, "-p", "xdist", "-n", "2")
    assert summary(done) == "2 passed", done.stdout
    rows = [line.split() for line in done.stdout.splitlines()]
    assert ["src/fishery/shop.py", "6", "1", "2", "1", "75%", "5"] in rows

    # pytest caches the bytecode of what it rewrites; none of it may be compiled.
    done = run_pytest(suite)
    assert "AttributeError: 'list' object has no attribute 'size'" in done.stdout + done.stderr


def test_a_failure_shows_the_call_as_it_was_written(project):
    test = """
        import sea
        school = [sea.Fish()]
        def test_call():
            assert school.size(1) == 2
        def test_property():
            assert not school.kind, school.size()
        def test_error():
            school.size(0)
    """
    project.write({"sea.py": SEA, "test_it.py": test})
    lines = run_pytest(project, "--swarm", "--tb=short").stdout.splitlines()
    assert [line for line in lines if line.startswith(("E ", "test_it.py:", "sea.py:"))][:-1] == [
        "test_it.py:4: in test_call",
        "E   assert 1 == 2",
        "E    +  where 1 = size(1)",
        "E    +    where size = [><>].size",
        "test_it.py:6: in test_property",
        "E   AssertionError: 1",
        "E   assert not 'Fish'",
        "E    +  where 'Fish' = [><>].kind",
        "test_it.py:8: in test_error",
        "sea.py:9: in size",
    ]


def test_a_compiled_module_can_be_registered_for_rewriting_twice(project):
    helper = "import sea\ndef check():\n    assert [sea.Fish()].size() == 2\n"
    register = "import pytest\npytest.register_assert_rewrite('helper')\nimport helper\n"
    test = f"{register}def test_it():\n    helper.check()\n"
    project.write({"sea.py": SEA, "helper.py": helper, "conftest.py": register, "test_it.py": test})
    done = run_pytest(project, "--swarm")
    assert summary(done) == "1 failed"  # And no warning.
    assert "E       assert 1 == 2" in done.stdout.splitlines()


def test_typeguards_plugin_and_ours_both_apply_in_importlib_mode(project):
    test = """
        import pytest, sea, typeguard
        def size(divisor: int) -> int:
            return [sea.Fish()].size(divisor)
        def test_it():
            assert size(1) == 1
            with pytest.raises(typeguard.TypeCheckError):
                size(1.0)
    """
    project.write({"sea.py": SEA, "test_it.py": test})
    guard = "-p", "typeguard", "--typeguard-packages=test_it"
    done = run_pytest(project, "--swarm", "--import-mode=importlib", *guard)
    assert summary(done) == "1 passed", done.stdout


def test_pdb_stops_at_the_users_line(project):
    test = "import sea\ndef test_it():\n    school = [sea.Fish()]\n    assert not school.size()\n"
    project.write({"sea.py": SEA, "test_it.py": test})
    done = run_pytest(project, "--swarm", "--pdb", input="continue\n")
    assert f"> {project.root}/test_it.py(4)test_it()\n-> assert not school.size()\n" in done.stdout


def test_type_errors_stop_the_run(project):
    project.write({"test_it.py": "def test_it() -> None:\n    wrong: int = ''\n"})
    done = run_pytest(project, "--swarm")
    assert (done.stdout, done.returncode) == ("", pytest.ExitCode.USAGE_ERROR)
    assert done.stderr.strip().splitlines() == [
        "ERROR: --swarm cannot compile the tests:",
        'test_it.py:2: error: Incompatible types in assignment (expression has type "str", '
        'variable has type "int")  [assignment]',
        "Found 1 error in 1 file (checked 1 source file)",
    ]


def test_lenient_stops_only_for_a_group_call(project):
    test = "import sea\ndef test_it() -> None:\n    wrong: int = ''\n    [sea.Fish()].size({})\n"
    project.write({"sea.py": SEA, "test_it.py": test.format("")})
    assert summary(run_pytest(project, "--swarm-lenient")) == "1 passed"
    project.write({"test_it.py": test.format("''")})
    assert run_pytest(project, "--swarm-lenient").stderr.strip().splitlines()[1:-1] == [
        'test_it.py:4: error: Argument 1 to "size" of "Fish" has incompatible type "str"; '
        'expected "int"  [arg-type]'
    ]


@pytest.mark.parametrize("mark", ["pyvenv.cfg", "conda-meta/history"])
def test_the_root_as_testpaths_leaves_out_an_environment(project, mark):
    project.write(
        {
            "pytest.ini": "[pytest]\ntestpaths = .\n",
            "sea.py": SEA,
            "test_it.py": "import sea\ndef test_it():\n    assert [sea.Fish()].size()\n",
            f"tools/{mark}": "",
            "tools/lib/test_other.py": "wrong: int = ''\n",
        }
    )
    assert summary(run_pytest(project, "--swarm")) == "1 passed"


def test_pytest_main_has_no_warning_after_an_import_of_ours(project):
    project.write({"test_it.py": "def test_it(): ...\n"})
    code = "import swarm_types, swarm_types.mypy, pytest; pytest.main(['-q', '-W', 'error'])"
    assert summary(project.python("-c", code)) == "1 passed"


def test_a_module_that_a_plugin_imported_first_is_reported(project):
    early = "import sea\ndef ask() -> str:\n    return [sea.Fish()].kind\n"
    project.write({"sea.py": SEA, "early.py": early, "test_it.py": "import early\n"})
    assert (
        "early was imported before --swarm could compile it, probably by a pytest plugin: "
        "import it inside that plugin's hooks and fixtures"
    ) in run_pytest(project, "--swarm", "-p", "early").stdout


def test_without_the_flag_the_plugin_does_nothing(project):
    test = """
        import sys
        def test_it():
            wrong: int = ""
            loaded = {name for name in sys.modules if name.startswith(("swarm", "mypy"))}
            loaded.discard("swarm_types_tools.child")  # Python 3.15 imports it as it starts.
            assert loaded == {"swarm_types_tools", "swarm_types_tools.pytest_plugin"}
            assert "swarm" not in str([type(each) for each in sys.meta_path])
    """
    project.write({"test_it.py": test})
    done = run_pytest(project)
    assert summary(done) == "1 passed", done.stdout
