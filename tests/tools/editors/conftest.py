"""The sample project, and pyright, ty and pyrefly as a user who has installed us runs them."""

import json
import os
import re
import shutil
import subprocess
import sys
import venv
from importlib.util import find_spec
from pathlib import Path

import pytest
import typing_extensions

SAMPLE = Path(__file__).with_name("sample")
LIBRARIES = ".swarm-types/typeshed/libraries"
TOOLS = Path(sys.executable).parent
CONFIG = """\
[tool.mypy]
plugins = ["swarm_types.mypy"]
enable_error_code = ["ignore-without-code"]
disable_error_code = ["swarm-plain-call"]
[tool.pyright]
[tool.pyrefly]
"""
TY_SETUP = '[tool.ty.environment]\nextra-paths = ["typings"]\n'
# The command as it runs where no pyright is installed.
WITHOUT_PYRIGHT = """\
import os, sys
from swarm_types_tools.cli import main
os.environ["PATH"], sys.modules["pyright"], sys.modules["basedpyright"] = "", None, None
sys.exit(main())
"""


class Workspace:
    """A folder that is open in an editor. A checker's findings are by file and line."""

    def __init__(self, root, environment):
        self.root = root
        self.env = os.environ | {
            "VIRTUAL_ENV": str(environment),
            "PATH": f"{environment / 'bin'}{os.pathsep}{os.environ['PATH']}",
            "PYRIGHT_PYTHON_IGNORE_WARNINGS": "1",  # Or it asks the network for its last version.
            "NODE_COMPILE_CACHE": str(environment / "node-cache"),  # pyright then starts sooner.
        }
        self.write({"pyproject.toml": CONFIG})

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text, encoding="utf-8")

    def start(self, program, *arguments, **options):
        return subprocess.Popen(
            [TOOLS / program, *arguments], cwd=self.root, env=self.env, **options
        )

    def run(self, *command):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with self.start(*command, encoding="utf-8", **pipes) as process:
            return process.stdout.read()

    def write_stubs(self, config=CONFIG + TY_SETUP):
        self.write({"pyproject.toml": config})
        output = self.run("swarm-types", "stubs", ".")
        assert output.startswith("Wrote "), output

    def write_plain_stubs(self, *paths, original="pyright"):
        """Run `stubs --plain`, and take over the settings that it prints. Return its output."""
        self.write({"pyproject.toml": CONFIG})
        command = ["swarm-types"] if original == "pyright" else ["python", "-c", WITHOUT_PYRIGHT]
        output = self.run(*command, "stubs", "--plain", *(paths or ["."]))
        assert f"(from {original}'s)" in output, output
        settings = "".join(re.findall(r"^\[tool\..*\n(?:.+\n)+", output, re.MULTILINE))
        self.write({"pyproject.toml": CONFIG.partition("[tool.pyright]")[0] + settings})
        return output

    def search_libraries(self):
        """Add the settings that `stubs --plain` names for SQLAlchemy."""
        text = (self.root / "pyproject.toml").read_text()
        text = text.replace('["typings"]', f'["typings", "{LIBRARIES}"]')
        text = text.replace("typeshedPath =", f'extraPaths = ["{LIBRARIES}"]\ntypeshedPath =')
        text = text.replace("typeshed-path =", f'search-path = ["{LIBRARIES}"]\ntypeshed-path =')
        self.write({"pyproject.toml": text})

    def borrow_typeshed(self, lender):
        """Take the copy of typeshed, which is alike for all code, and the settings for it."""
        shutil.copy(lender / "pyproject.toml", self.root)
        (self.root / ".swarm-types").symlink_to(lender / ".swarm-types")

    def write_plain_stubs_beside(self, lender):
        """Do what `write_plain_stubs` does, without writing thousands of files of typeshed."""
        self.borrow_typeshed(lender)
        shutil.copytree(lender / "typings", self.root / "typings")  # A stub keeps its plain mode.
        output = self.run("swarm-types", "stubs", ".")
        assert re.match(r"Wrote |\S+ is up to date", output), output

    def marked(self, comment):
        """Return the places of the lines that end in `comment`."""
        return {
            (path.name, number)
            for path in self.root.rglob("*.py")
            for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
            if line.endswith(comment)
        }

    def pyright(self):
        report = json.loads(self.run("pyright", "--outputjson"))
        assert report["summary"]["filesAnalyzed"]
        return {
            (Path(each["file"]).name, each["range"]["start"]["line"] + 1): each["message"]
            for each in report["generalDiagnostics"]
        }

    def ty(self):
        output = self.run("ty", "check", "--output-format=concise")
        return _located(output, summary=r"All checks passed|Found \d+ diagnostic")

    def pyrefly(self):
        output = self.run("pyrefly", "check", "--output-format=min-text")
        return _located(output, summary=r"INFO \d+ error")

    def said_by(self, checker):
        """Return each whole message, those of `reveal_type` too, with its place."""
        if checker == "pyright":
            found = json.loads(self.run("pyright", "--outputjson"))["generalDiagnostics"]
            return sorted(f"{each['file']} {each['range']} {each['message']}" for each in found)
        options = {
            "ty": ["--output-format=concise"],
            "pyrefly": ["--output-format=min-text", "--min-severity=info"],
        }
        lines = self.run(checker, "check", *options[checker]).splitlines()
        return sorted(line for line in lines if re.search(r"\.pyi?:\d", line))

    def mypy(self, *arguments):
        return _located(self.run("mypy", *arguments), summary=r"Success|\(checked \d+ source")


def _located(output, summary):
    assert re.search(summary, output), output
    found = {}
    for name, line, message in re.findall(r"([\w-]+\.pyi?):(\d+):(.*)", output):
        found[name, int(line)] = found.get((name, int(line)), "") + message
    return found


@pytest.fixture(scope="session")
def installed(tmp_path_factory, checkout):
    """The runtime in site-packages: checkers treat an editable install as project code."""
    root = tmp_path_factory.mktemp("environment")
    venv.create(root, symlinks=True)
    (packages,) = root.glob("lib/*/site-packages")
    for package in checkout / "swarm_types", checkout / "stubs/swarm_groups":
        shutil.copytree(package, packages / package.name)
    shutil.copy(typing_extensions.__file__, packages)
    in_the_manual = "pydantic", "pydantic_core", "annotated_types", "cattrs", "msgspec", "yaml"
    for name in *in_the_manual, "attr", "attrs", "sqlalchemy":
        (packages / name).symlink_to(Path(find_spec(name).origin).parent)
    django = Path(find_spec("django").origin).parent
    for name in "django", "django-stubs", "django_stubs_ext", "safedelete", "yaml-stubs":
        (packages / name).symlink_to(django.with_name(name))
    return root


@pytest.fixture(scope="session")
def lender(made_once, installed):
    """The folder of a project after `stubs --plain`. Others use its copy of typeshed."""

    def fill(folder):
        made = Workspace(folder, installed)
        made.write({"main.py": ""})
        made.write_plain_stubs()

    return made_once("lender", fill)


@pytest.fixture
def workspace(tmp_path, installed):
    return Workspace(tmp_path, installed)


@pytest.fixture
def sample(workspace):
    shutil.copytree(SAMPLE, workspace.root, dirs_exist_ok=True)
    return workspace


@pytest.fixture(scope="session")
def new_workspace(tmp_path_factory, installed):
    """Makes a `Workspace` that outlives a test, with the sample if asked."""

    def make(*, with_sample=False):
        made = Workspace(tmp_path_factory.mktemp("workspace"), installed)
        if with_sample:
            shutil.copytree(SAMPLE, made.root, dirs_exist_ok=True)
        return made

    return make


@pytest.fixture(scope="session")
def described(new_workspace):
    """The sample after `swarm-types stubs`."""
    made = new_workspace(with_sample=True)
    made.write_stubs()
    return made


@pytest.fixture(scope="session")
def plain_shop(new_workspace):
    """The project with SQLAlchemy, after `swarm-types stubs --plain`."""
    made = new_workspace()
    shutil.copytree(SAMPLE.with_name("shop"), made.root, dirs_exist_ok=True)
    made.output = made.write_plain_stubs()
    made.search_libraries()
    return made
