"""Sphinx's autodoc and mypy's `stubgen` and `stubtest`, which describe a module."""

import re

import pytest

CONFIG = '[tool.mypy]\nplugins = ["swarm_types.mypy"]\n'
INDEX = ".. automodule:: pond\n  :members:\n  :undoc-members:\n  :show-inheritance:"
WEIGH = "def weigh(school: School) -> int:\n    return school.total()\n"


def test_autodoc_lists_the_method_and_names_only_public_classes(side, project):
    project.write(
        {
            "pond.py": side.source() + WEIGH,
            "docs/conf.py": 'extensions = ["sphinx.ext.autodoc"]',
            "docs/index.rst": INDEX,
        }
    )
    done = project.python("-m", "sphinx", "-qn", "-b", "text", "docs", "text")
    assert done.returncode == 0, done.stderr
    text = (project.root / "text/index.txt").read_text(encoding="utf-8")
    assert re.search(r"total\(.*times: int = 1\) -> int\s+Weigh the school\.", text)
    # With no inventory of other projects, Sphinx names each link that it would look up in one.
    links = set(re.findall(r"not found: (swarm_types[\w.]*)", done.stderr))
    links.discard("swarm_types._collections.E")  # A type variable, in the constructor.
    assert links == (
        {"swarm_types.SwarmList", "swarm_types.SwarmTuple"} if side.is_swarm else set()
    )


@pytest.mark.parametrize("mode", ["--include-docstrings", "--inspect-mode"])
def test_stubgen_lists_the_method(side, project, mode):
    project.write({"pond.py": side.source()})
    done = project.run(project.command.with_name("stubgen"), mode, "-m", "pond", env=_here(project))
    assert (done.returncode, done.stderr) == (0, "")
    stub = (project.root / "out/pond.pyi").read_text(encoding="utf-8")
    assert re.search(r"def total\(.*times: int = (1|\.\.\.)\) -> int", stub), stub


@pytest.mark.slow
def test_stub_from_stubgen_serves_callers_and_passes_stubtest(side, project):
    project.write({"library/pond.py": side.source()})
    done = project.run(project.command.with_name("stubgen"), "library/pond.py", "-o", "stubs")
    assert (done.returncode, done.stderr) == (0, "")
    main = "from pond import School\nreveal_type(School([]).total(2))"
    project.write({"pyproject.toml": CONFIG + 'mypy_path = "stubs"', "main.py": main})
    (line,) = project.mypy("main.py")
    assert re.fullmatch(r'main.py:2: note: Revealed type is "(builtins.)?int"', line)
    command = "-m", "mypy.stubtest", "--mypy-config-file", "pyproject.toml", "--concise", "pond"
    done = project.python(*command, env=project.env | {"PYTHONPATH": "library"})
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.without("list subclass", "SwarmList subclass")
def test_stubgen_drops_a_decorator_with_arguments_as_the_manual_says(side, project):
    extension = "@extend(Fish)\ndef count_all(school: Group[Fish]) -> int: return 0\n"
    project.write({"pond.py": side.source(imports="from swarm_types import extend") + extension})
    assert project.run(project.command.with_name("stubgen"), "pond.py").returncode == 0
    stub = (project.root / "out/pond.pyi").read_text(encoding="utf-8")
    assert re.findall(r"@(?:group|extend).*", stub) == ["@group"]


ONE_DECORATOR = """
    from swarm_types import Group, groupmethod, groupproperty

    class Fish:
        @groupmethod
        def total(cls, school: Group["Fish"], times: int = 1) -> int:
            return times

        @groupproperty
        def size(cls, school: Group["Fish"]) -> int:
            return len(school)
"""


def test_stubgen_keeps_a_group_property_and_stubtest_accepts_it(project):
    main = "import pond, swarm_types\nschool = swarm_types.Swarm[pond.Fish]([])\n"
    project.write({"library/pond.py": ONE_DECORATOR, "main.py": main + "school.total(school.size)"})
    project.write({"pyproject.toml": CONFIG + 'mypy_path = "stubs"'})
    done = project.run(project.command.with_name("stubgen"), "library/pond.py", "-o", "stubs")
    assert (done.returncode, done.stderr) == (0, "")
    assert project.mypy("main.py") == []
    command = "-m", "mypy.stubtest", "--mypy-config-file", "pyproject.toml", "--concise", "pond"
    done = project.python(*command, env=project.env | {"PYTHONPATH": "library"})
    assert (done.returncode, done.stdout) == (0, "")


def _here(project):
    return project.env | {"PYTHONPATH": "."}
