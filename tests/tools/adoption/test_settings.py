"""Which of mypy's settings `scan` and `migrate` read, and what they say if a plugin fails."""

import pytest

SEA = "class Fish: ...\ndef total(fishes: list[Fish]) -> int:\n    return len(fishes)\n"
ON_LOAD = """
    from mypy.plugin import Plugin

    class Broken(Plugin):
        def __init__(self, options):
            raise KeyError("SECRET_KEY")

    def plugin(version):
        return Broken
"""
IN_A_HOOK = """
    from mypy.plugin import Plugin

    def fail(context):
        raise KeyError("SECRET_KEY")

    class Broken(Plugin):
        def get_function_hook(self, fullname):
            return fail if fullname == "builtins.len" else None

    def plugin(version):
        return Broken
"""
BROKEN = {"sea.py": SEA, "pyproject.toml": 'tool.mypy.plugins = ["broken.py"]'}
ALLOW = "Swarm[Fish](fishes).total()"

pytestmark = pytest.mark.parametrize("command", ["scan", "migrate"])


@pytest.mark.parametrize(("plugin", "line"), [(ON_LOAD, 5), (IN_A_HOOK, 4)], ids=["load", "hook"])
def test_failing_plugin_is_named_in_one_line(project, command, plugin, line):
    project.write(BROKEN | {"broken.py": plugin})
    done = project.swarm_types(command, "sea.py")
    assert (done.returncode, done.stdout, done.stderr) == (
        2,
        "",
        "swarm-types: error: the mypy plugin \"broken.py\" has failed with KeyError: 'SECRET_KEY' "
        f"(at broken.py:{line}); give it what it needs, or pass --config-file with settings that "
        "do not load it\n",
    )
    assert (project.root / "sea.py").read_text() == SEA


def test_plugin_that_cannot_be_imported_has_the_message_of_mypy(project, command):
    project.write(BROKEN | {"broken.py": 'raise KeyError("SECRET_KEY")'})
    done = project.swarm_types(command, "sea.py")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.splitlines() == [
        "pyproject.toml:1: error: Error importing plugin \"broken.py\": 'SECRET_KEY'  [misc]",
        "Found 1 error in 1 file (errors prevented further checking)",
    ]


def test_config_file_replaces_the_settings_of_the_project_in_the_trials_too(project, command):
    project.write(BROKEN | {"broken.py": ON_LOAD, "plain.ini": "[mypy]\n"})
    done = project.swarm_types(command, "--config-file", "plain.ini", "sea.py")
    expected = {
        "scan": 'sea.py:2: Function "total" takes a collection of "Fish"; write @extend(Fish) '
        f"above it, to allow {ALLOW}  [swarm-function]",
        "migrate": f"sea.py:2: marked total as a group method, which allows {ALLOW}",
    }
    assert (done.stdout.splitlines()[0], done.stderr) == (expected[command], "")


def test_missing_config_file_is_named(project, command):
    project.write({"sea.py": SEA})
    done = project.swarm_types(command, "--config-file", "nope.ini", "sea.py")
    message = "nope.ini is no file; name the one that has mypy's settings"
    assert (done.returncode, done.stderr) == (2, f"swarm-types: error: {message}\n")
