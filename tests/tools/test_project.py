"""Every command runs mypy in the same way."""

import pytest

COMMANDS = {
    "build": ["--out", "../out"],
    "stubs": [],
    "scan": [],
    "migrate": ["--diff"],
}
FISH = """
    from swarm_types import Group, group
    class Fish:
        @group
        @classmethod
        def who(cls, school: Group["Fish"]) -> str:
            return cls.__name__
"""


@pytest.mark.parametrize("command", COMMANDS)
def test_two_conftest_files_stop_no_command(project, command):
    project.write({"sea.py": FISH, "a/conftest.py": "", "b/conftest.py": "", "conftest_2.py": ""})
    done = project.swarm_types(command, ".", *COMMANDS[command])
    assert done.returncode == 0, done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("paths", [[".", "sea.py"], ["@sea"]])
def test_any_spelling_of_the_paths_serves(project, command, paths):
    project.write({"sea.py": FISH, "@sea/sea.py": FISH})
    done = project.swarm_types(command, *paths, *COMMANDS[command])
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_missing_path_gets_one_message(project, command):
    done = project.swarm_types(command, "nope", *COMMANDS[command])
    message = "swarm-types: error: nope does not exist; name a file or a folder\n"
    assert (done.returncode, done.stderr) == (2, message)


def test_both_conftest_files_are_compiled(project):
    use = "from sea import Fish\nprint([Fish()].who())\n"
    project.write({"sea.py": FISH, "a/conftest.py": use, "b/conftest.py": use})
    assert project.swarm_types("build", "sea.py", "a", "b", "--out", "out").returncode == 0
    project.env["PYTHONPATH"] = "out"
    assert [project.python(f"out/{top}/conftest.py").stdout for top in "ab"] == ["Fish\n"] * 2


def test_build_refuses_to_compile_with_the_types_of_a_namesake(project):
    main = "import sea\nprint([sea.Fish()].who())\n"
    project.write({"a/sea.py": FISH, "b/sea.py": FISH, "b/main.py": main})
    done = project.swarm_types("build", "a", "b", "--out", "out")
    assert (done.returncode, done.stderr) == (
        2,
        'swarm-types: error: a/sea.py and b/sea.py are both the module "sea", and it is '
        "imported; rename one, or pass their folders to separate runs\n",
    )


def test_text_that_looks_like_ours_decides_nothing(project):
    """In a module whose errors are ignored, only a group call's own error stops the compiler."""
    main = """
        # mypy: ignore-errors
        from typing import Literal
        site: Literal[': note: swarm-types site [[1, 1], "a", "", "", "", 0, ""]'] = 1
        call: Literal[': error: Group method "'] = 1
        print("ran")
    """
    project.write({"main.py": main})
    done = project.swarm_types("run", "main.py")
    assert (done.returncode, done.stdout, done.stderr) == (0, "ran\n", "")
