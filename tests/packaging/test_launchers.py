"""The manual's table of launchers is true, for those that our own environment has."""

import re
import sys
import textwrap
from importlib.util import find_spec
from pathlib import Path

import pytest

SCRIPT = """
    from fishery import cli, shop
    cli.main()
    try:
        print("own call:", shop.stock().who())
    except AttributeError:
        print("own call: uncompiled")
"""


@pytest.fixture
def manual(checkout):
    return (checkout / "docs/compiling.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("how", ["editable", pytest.param("run", marks=pytest.mark.slow)])
def test_a_listed_launcher_leaves_only_the_scripts_calls_and_its_advice_works(
    how, manual, fishery, project, environment
):
    fishery(folder="fishery")
    (start,) = re.findall(r"```py\n(import runpy\n.*?)```", manual, re.DOTALL)
    project.write({"script.py": SCRIPT, "start.py": start})
    python = [project.command, "run", "--lenient"]
    if how == "editable":
        made = environment()
        made.install("--editable", project.root)
        python = [made.python]
    env = project.env | {"IPYTHONDIR": str(project.root.parent / "ipython")}

    def own_call(arguments):
        done = project.run(*python, "-m", *arguments.split(), input="continue\n", env=env)
        assert "Herring False\n" in done.stdout, done.stdout + done.stderr
        return re.search(r"own call: (\w+)", done.stdout)[1]

    rows = re.findall(r"^\| `python -m (.*?)` \| `python -m (.*?)` \|$", manual, re.MULTILINE)
    rows = [row for row in rows if find_spec(re.match(r"\w+", row[0])[0])]
    # The sampling profiler needs the right to read another process.
    rows = [row for row in rows if "sampling" not in row[0]]
    assert len(rows) >= 7
    found = {listed: (own_call(listed), own_call(advice)) for listed, advice in rows}
    assert found == {listed: ("uncompiled", "Herring") for listed, _ in rows}
    for unlisted in "runpy script", "unittest script.py", "doctest script.py":
        assert own_call(unlisted) == "Herring"


@pytest.mark.downloads
def test_a_single_file_with_inline_metadata(manual, source, project):
    (metadata,) = re.findall(r"# /// script\n.*?# ///\n", manual, re.DOTALL)
    (command,) = re.findall(r"^uv (run --with-requirements .*)", manual, re.MULTILINE)
    metadata = metadata.replace(
        "file:///path/to/swarm-types", next(source.glob("dist/*.whl")).as_uri()
    )
    code = """
        from swarm_types import Group, groupmethod
        class Fish:
            @groupmethod
            def who(cls, school: Group["Fish"]) -> str:
                return cls.__name__
        print(list[Fish]().who())
    """
    project.write({"pyproject.toml": None, "script.py": metadata + textwrap.dedent(code)})
    uv = Path(sys.executable).with_name("uv"), "--quiet"
    env = project.env | {"UV_PYTHON": sys._base_executable}
    failure = "AttributeError: 'list' object has no attribute 'who'"
    assert project.run(*uv, "run", "script.py", env=env).stderr.splitlines()[-1] == failure
    done = project.run(*uv, *command.split(), env=env)
    assert (done.stdout, done.stderr) == ("Fish\n", "")
