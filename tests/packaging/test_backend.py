"""Our build backend ships compiled wheels, which need the runtime alone."""

import base64
import csv
import hashlib
import os
import sys
import tarfile
import zipfile

import pytest


def build(project, *arguments):
    path = os.pathsep.join([str(project.command.parent), project.env["PATH"]])
    return project.python("-m", "build", "-xn", *arguments, env=project.env | {"PATH": path})


def contents(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {name: archive.read(name) for name in archive.namelist() if name[-1] != "/"}


def record_of(files):
    """Return the rows that a right RECORD has, but for its own."""

    def digest(content):
        return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")

    return sorted([name, f"sha256={digest(data)}", str(len(data))] for name, data in files.items())


def replace(project, name, old, new):
    path = project.root / name
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_the_sdist_is_as_written_and_its_wheel_is_compiled(
    backend, fishery, project, source, environment
):
    fishery(backend)
    done = build(project)
    assert done.returncode == 0, done.stdout + done.stderr
    written = (project.root / "src/fishery/cli.py").read_bytes()
    with tarfile.open(project.root / "dist/fishery-1.0.tar.gz") as sdist:
        assert sdist.extractfile("fishery-1.0/src/fishery/cli.py").read() == written

    (wheel,) = project.root.glob("dist/*.whl")
    files = contents(wheel)
    rows = list(csv.reader(files.pop("fishery-1.0.dist-info/RECORD").decode().splitlines()))
    rows.remove(["fishery-1.0.dist-info/RECORD", "", ""])
    assert sorted(rows) == record_of(files)

    bare = environment(borrows=lambda name: False)
    bare.install(next(source.glob("dist/*.whl")), wheel)
    assert project.run(bare.bin / "fishery").stdout == "Herring False\n"


def test_the_wheel_is_the_real_backends_but_for_the_calls(fishery, project):
    fishery(folder="code/fishery")
    settings = '[tool.hatch.build.targets.wheel]\npackages = ["code/fishery"]\nexclude = ["x.py"]\n'
    replace(project, "pyproject.toml", "[tool.mypy]", settings + "[tool.mypy]")
    project.write({"code/fishery/x.py": "", "code/fishery/data.bin": bytes(range(256))})
    for out in "ours", "again":
        assert build(project, "-w", "-o", out).returncode == 0
    replace(project, "pyproject.toml", "swarm_types.backend:hatchling", "hatchling.build")
    assert build(project, "-w", "-o", "real").returncode == 0

    ours, again, real = (next(project.root.glob(f"{out}/*")) for out in ("ours", "again", "real"))
    assert ours.read_bytes() == again.read_bytes()
    ours, real = contents(ours), contents(real)
    assert list(ours) == list(real)
    changed = [name for name in real if ours[name] != real[name]]
    assert changed == ["fishery/cli.py", "fishery-1.0.dist-info/RECORD"]


def test_an_error_in_a_group_call_leaves_no_wheel(fishery, project):
    fishery()
    replace(project, "src/fishery/cli.py", ".who()", ".who(1)")
    done = build(project, "-w")
    assert (
        'src/fishery/cli.py:5: error: Argument 1 to "who" of "Fish" has incompatible type "int"; '
        'expected "str"  [arg-type]\n'
    ) in done.stdout + done.stderr
    assert not list(project.root.glob("dist/*"))


def test_a_missing_backend_is_named(fishery, project, environment):
    fishery("flit")
    made = environment(borrows=lambda name: "flit" not in name)
    done = project.run(made.python, "-m", "build", "-xnw")
    message = 'this backend runs flit_core; add "flit_core" to "requires" in [build-system]'
    assert f"swarm-types: error: {message}" in done.stdout + done.stderr


@pytest.mark.parametrize("has_mypy", [True, False])
def test_an_installer_is_asked_only_for_the_compiler(has_mypy, fishery, project, environment):
    fishery()
    private = '["sibling", "near @ {root:uri}/../near", "swarm-types"]'
    replace(project, "pyproject.toml", '["swarm-types"]', private)
    made = environment(borrows=lambda name: has_mypy or not name.startswith("mypy"))
    ask = "from swarm_types.backend import hatchling as h; print(*h.get_requires_for_build_wheel())"
    bound = [] if has_mypy else ["mypy<2.6"]
    asked = project.run(made.python, "-c", ask).stdout.split()
    assert asked == ["filelock>=3.16", "mypy>=1.20.2", *bound]


@pytest.mark.downloads
@pytest.mark.parametrize("how", ["pip", "git", "build", "uv build", "uv sync"])
def test_an_isolated_build_has_the_types_of_what_it_requires(
    how, fishery, project, source, environment
):
    fishery("uv" if "uv" in how else "flit")
    for table in "dependencies", "requires":
        replace(project, "pyproject.toml", f'{table} = ["', f'{table} = ["idna", "')
    development = '[dependency-groups]\ndev = ["swarm-types[mypy]"]\n'
    replace(project, "pyproject.toml", "[tool.mypy]", development + "[tool.mypy]")
    main = """
        from collections.abc import Iterable
        import idna, swarm_types
        @swarm_types.extend(bytes)
        def size(names: Iterable[bytes]) -> int:
            return sum(map(len, names))
        def main() -> None:
            print([idna.encode("fish")].size())
    """
    project.write({"src/fishery/cli.py": main})
    bare = environment(borrows=lambda name: False)
    pip = sys.executable, "-m", "pip", "--python", bare.python, "install"
    uv = sys.executable, "-m", "uv", "--no-cache"
    git = "git", "-c", "user.name=t", "-c", "user.email=t@t.invalid"
    from_dist = *pip, "dist/fishery-1.0-py3-none-any.whl"
    commands = {
        "pip": [[*pip, "."]],
        "git": [
            *([*git, *words] for words in (["init"], ["add", "."], ["commit", "-m", "t"])),
            [*pip, f"git+file://localhost{project.root}"],
        ],
        "build": [[sys.executable, "-m", "build"], from_dist],
        "uv build": [[*uv, "build"], from_dist],
        "uv sync": [[*uv, "sync"]],
    }[how]
    links = dict.fromkeys(["PIP_FIND_LINKS", "UV_FIND_LINKS"], str(source / "dist"))
    env = project.env | links | {"UV_PROJECT_ENVIRONMENT": str(bare.bin.parent)}
    for command in commands:
        done = project.run(*command, env=env)
        assert done.returncode == 0, done.stdout + done.stderr
    assert project.run(bare.bin / "fishery").stdout == "4\n"
    assert (bare.packages / "mypy").exists() == (how == "uv sync")


@pytest.mark.downloads
def test_an_isolated_build_needs_no_unpublished_dependency(fishery, project, source):
    fishery()
    private = '["fishery-unpublished-sibling", "near @ {root:uri}/../near"]'
    replace(project, "pyproject.toml", '["swarm-types"]', private)
    settings = "[tool.hatch.metadata]\nallow-direct-references = true\n[tool.mypy]"
    replace(project, "pyproject.toml", "[tool.mypy]", settings)
    project.write({"src/fishery/more.py": "import near, sibling\nsibling.of(near.quay()).moor()"})
    env = project.env | {"UV_FIND_LINKS": str(source / "dist")}
    done = project.python("-m", "uv", "--no-cache", "build", "--wheel", env=env)
    assert done.returncode == 0, done.stdout + done.stderr
    assert b"Site('who'" in contents(next(project.root.glob("dist/*.whl")))["fishery/cli.py"]
