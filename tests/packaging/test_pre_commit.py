"""The gates of docs/setup.md, as they stand there: real pre-commit, and the CI recipe."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest

TOOLS = Path(sys.executable).parent
GIT = "git", "-c", "user.name=t", "-c", "user.email=t@t.invalid"
STUB = "typings/swarm_groups.pyi"
# packaging stands for a dependency that only the project's own environment has.
SEA = """\
from typing import Self

from packaging.version import Version
from swarm_types import Group, group

class Fish:
    weight = 1

    @group
    @classmethod
    def attack(cls, school: Group[Self]) -> Version:
        return Version("1")
"""
HELPER = """
    @staticmethod
    def total(school: "list[Fish]") -> int:
        return sum(fish.weight for fish in school)
"""
PLAIN_CALL = "from pkg.sea import Fish\n\n[Fish()].attack()\n"
UNTYPED_CALL = "def play(school):\n    school.attack()\n"


def documented(checkout, language):
    """Return the last block of the page in `language`."""
    page = (checkout / "docs/setup.md").read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.MULTILINE | re.DOTALL)[-1]


@pytest.fixture
def gated(project, checkout, tmp_path):
    """A project whose environment is active, with the documented mypy settings."""
    project.env = {name: text for name, text in project.env.items() if not name.startswith("GIT_")}
    project.env["PATH"] = f"{TOOLS}{os.pathsep}{project.env['PATH']}"
    project.env["PRE_COMMIT_HOME"] = str(tmp_path / "pre-commit")
    settings = documented(checkout, "toml")
    project.write({"pyproject.toml": settings, "src/pkg/__init__.py": "", "src/pkg/sea.py": SEA})
    return project


@pytest.fixture
def config(gated, checkout, tmp_path):
    """The documented configuration of pre-commit, pointed at a repository of our hooks."""
    clone = tmp_path / "swarm-types"
    clone.mkdir()
    shutil.copy(checkout / ".pre-commit-hooks.yaml", clone)
    gated.write({".gitignore": ".mypy_cache/\n"})
    for root in clone, gated.root:
        for command in ["init"], ["add", "."], ["commit", "-m", "Start"]:
            assert gated.run(*GIT, *command, cwd=root).returncode == 0
    revision = gated.run(*GIT, "rev-parse", "HEAD", cwd=clone).stdout.strip()
    text = documented(checkout, "yaml")
    return text.replace("path/to/swarm-types", str(clone)).replace("COMMIT", revision)


def commit(project, files):
    """Try to commit `files`. Return whether that passed, and each hook's verdict."""
    project.write(files)
    project.run(TOOLS / "pre-commit", "install")
    project.run(*GIT, "add", "--all")
    done = project.run(*GIT, "commit", "-m", "Change")
    verdicts = re.findall(r"^(.+?)\.{3,}.*(Passed|Failed|Skipped)$", done.stderr, re.MULTILINE)
    assert verdicts, done.stderr
    return done.returncode == 0, dict(verdicts)


def test_documented_hooks_pass_clean_code_and_stop_each_fault(gated, config):
    hooks = "swarm-types stubs --check", "swarm-types explain --check", "swarm-types scan", "mypy"
    assert gated.swarm_types("stubs", "src").returncode == 0
    assert "-> Version: ..." in (gated.root / STUB).read_text()
    clean = {".pre-commit-config.yaml": config, "src/pkg/__init__.py": "VERSION = 1\n"}
    assert commit(gated, clean) == (True, dict.fromkeys(hooks, "Passed"))

    changed = SEA.replace("Self])", "Self], force: int = 1)") + HELPER
    faulty = {"src/pkg/sea.py": changed, "src/pkg/game.py": PLAIN_CALL + UNTYPED_CALL}
    assert commit(gated, faulty) == (False, dict.fromkeys(hooks, "Failed"))


@pytest.mark.slow
def test_writing_hook_renews_the_stub_when_a_module_is_only_deleted(gated, config):
    only_hook = config.partition("-check\n")[0] + "\n"
    gated.swarm_types("stubs", ".")
    passed = True, {"swarm-types stubs": "Passed"}
    assert commit(gated, {".pre-commit-config.yaml": only_hook}) == passed
    assert commit(gated, {"src/pkg/sea.py": None}) == (False, {"swarm-types stubs": "Failed"})
    assert "attack" not in (gated.root / STUB).read_text()


@pytest.mark.slow
def test_ci_recipe_passes_only_with_a_fresh_stub_and_no_plain_call(gated, checkout):
    def last_words():
        done = gated.run("sh", "-c", documented(checkout, "sh"))
        return done.returncode, done.stdout.splitlines()[-1]

    missing = f"{STUB} is missing; to write it, run this command without --check"
    assert last_words() == (1, missing)
    gated.swarm_types("stubs", "src")
    assert last_words()[0] == 0
    gated.write({"src/pkg/game.py": PLAIN_CALL})
    assert last_words() == (1, "Found 1 error in 1 file (checked 3 source files)")
