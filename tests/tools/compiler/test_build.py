"""`swarm-types build`: what it writes, and that the result ships."""

import sys
import zipfile
from pathlib import Path

import pytest
import typing_extensions

import swarm_types

SEA = """
    from collections.abc import Iterable
    from typing import Self
    from swarm_types import group

    class Fish:
        @group
        @classmethod
        def who(cls, school: Iterable[Self], divisor: int = 1) -> str:
            return cls.__name__ * (1 // divisor)

    class Herring(Fish): ...
    class Sardine(Fish): ...
"""
SHOP = "from . import sea\ndef stock() -> list[sea.{}]:\n    return []\n"
MAIN = """
    #!/usr/bin/env python
    from .shop import stock  # A comment.

    print(stock().who())
"""
PACKAGE = {
    "pkg/__init__.py": "",
    "pkg/sea.py": SEA,
    "pkg/shop.py": SHOP.format("Herring"),
    "pkg/__main__.py": MAIN,
}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def build(project, *arguments):
    done = project.swarm_types("build", *arguments)
    assert (done.stdout, done.stderr, done.returncode) == ("", "", 0)


def test_only_the_calls_differ_from_the_source(project):
    others = {
        "pkg/data/shoal.bin": bytes(range(256)),
        "pkg/.hidden": "kept\n",
        "pkg/odd.py": b"\xef\xbb\xbfx = 1  \r\n\t\r\n",
        "pkg/__pycache__/old.pyc": b"",
        "notes.txt": "alone\n",
    }
    project.write(PACKAGE | others)
    (project.root / "pkg/empty").mkdir()
    (project.root / "pkg/__main__.py").chmod(0o555)
    before = contents(project.root / "pkg")
    build(project, "pkg", "notes.txt", "--out", "dist")

    assert contents(project.root / "pkg") == before
    del before["__pycache__/old.pyc"]
    assert contents(project.root / "dist/pkg") == before | {
        "__main__.py": (
            b"#!/usr/bin/env python\n"
            b"import swarm_types._compiled as __swarm__; "
            b"__swarm_0__ = __swarm__.Site('who', 'pkg.sea', 'Herring'); "
            b"from .shop import stock  # A comment.\n"
            b"\n"
            b"print(__swarm_0__.bind(stock())())\n"
        )
    }
    assert (project.root / "dist/notes.txt").read_text() == "alone\n"
    assert (project.root / "dist/pkg/empty").is_dir()
    assert (project.root / "dist/pkg/__main__.py").stat().st_mode & 0o777 == 0o555


def test_a_rebuild_reaches_python_past_its_bytecode(project):
    project.write(PACKAGE)
    for name in "Herring", "Sardine":  # Of one length, so that the output keeps its size.
        project.write({"pkg/shop.py": SHOP.format(name)})
        build(project, "pkg", "--out", "dist")
        assert project.python("-m", "pkg", cwd=project.root / "dist").stdout == f"{name}\n"


def test_a_package_works_below_a_name_that_mypy_did_not_see(project):
    project.write(PACKAGE)
    build(project, "pkg", "--out", "dist/vendor")
    assert project.python("-m", "vendor.pkg", cwd=project.root / "dist").stdout == "Herring\n"


def test_excluded_files_that_are_not_python_are_copied(project):
    templates = {
        "pkg/templates/app.py": "{% block %}\n",
        "pkg/templates/new-app/__init__.py": "",
        "pkg/templates/real.py": "import pkg.sea\nprint([pkg.sea.Fish()].who())\n",
    }
    project.write(PACKAGE | templates | {"pyproject.toml": "tool.mypy.exclude = 'templates'\n"})
    build(project, "pkg", "--out", "dist")
    assert (project.root / "dist/pkg/templates/app.py").read_text() == "{% block %}\n"
    assert project.python("-m", "pkg.templates.real", cwd=project.root / "dist").stdout == "Fish\n"


def test_a_wheel_of_the_output_needs_the_runtime_alone(project, tmp_path):
    pyproject = """
        [build-system]
        requires = ["hatchling"]
        build-backend = "hatchling.build"

        [project]
        name = "pkg"
        version = "1"
        dependencies = ["swarm-types"]
    """
    project.write({f"src/{name}": text for name, text in PACKAGE.items()})
    project.write({"pyproject.toml": pyproject, "src/pkg/py.typed": "", ".gitignore": "build/\n"})
    build(project, "pyproject.toml", "src", "--out", "build/compiled")
    done = project.python(
        "-P", "-m", "build", "--no-isolation", "build/compiled", "--outdir", "dist"
    )
    assert done.returncode == 0, done.stdout + done.stderr

    site = tmp_path / "site"
    with zipfile.ZipFile(next(project.root.glob("dist/*.whl"))) as wheel:
        names = {name for name in wheel.namelist() if ".dist-info/" not in name}
        assert names == {*PACKAGE, "pkg/py.typed"}
        wheel.extractall(site)
    for needed in Path(swarm_types.__file__).parent, Path(typing_extensions.__file__):
        (site / needed.name).symlink_to(needed)
    done = project.run(sys.executable, "-S", "-m", "pkg", cwd=site)  # No site-packages, no mypy.
    assert (done.stdout, done.stderr) == ("Herring\n", "")


def test_modules_get_the_names_that_they_have_in_the_output(project):
    fish = """
        import swarm_types
        class Fish:
            @swarm_types.group
            @classmethod
            def who(cls, school: "swarm_types.Group[Fish]") -> str:
                return cls.__module__
    """
    main = "from .fish import Fish\nprint([Fish()].who())\n"
    project.write({"src/__init__.py": "", "src/pkg/__init__.py": ""})
    project.write({"src/pkg/fish.py": fish, "src/pkg/__main__.py": main})
    assert project.swarm_types("build", "src/pkg", "--out", "out").stderr == ""
    assert project.python("-m", "pkg", cwd=project.root / "out").stdout == "pkg.fish\n"


@pytest.mark.parametrize("named", ["bin", "bin/count"])
def test_a_script_without_a_suffix_is_compiled(sea, named):
    sea.write({"bin/count": "#!/usr/bin/env python3\nimport sea\nprint([sea.Fish()].who())\n"})
    assert sea.swarm_types("build", named, "sea.py", "--out", "out").stderr == ""
    (script,) = (sea.root / "out").rglob("count")
    assert sea.python(script, env=sea.env | {"PYTHONPATH": "out"}).stdout == "Fish\n"


def test_a_script_that_this_python_cannot_read_is_copied_with_a_warning(sea):
    script = "#!/usr/bin/env python3\nimport sea\nsyntax of the future\n"
    sea.write({"bin/count": script})
    done = sea.swarm_types("build", "bin", "sea.py", "--out", "out")
    assert (done.stderr, done.returncode) == (
        "swarm-types: bin/count stays uncompiled, as this Python cannot read it: invalid syntax; "
        "if it has group calls, build with a newer one\n",
        0,
    )
    assert (sea.root / "out/bin/count").read_text() == script
