"""Loosely typed packages pass their own tests, compiled beside group methods of common names."""

import json
import re
import tarfile

import pytest

WIDGETS = "from swarm_types import Group, groupmethod\nclass Widget:\n" + "".join(
    f"    @groupmethod\n    def {name}(cls, widgets: Group['Widget']) -> None: ...\n"
    for name in ("name", "get", "items", "total", "size")
)


@pytest.mark.downloads
@pytest.mark.parametrize(
    ("package", "version", "tests", "outcome"),
    [("boltons", "26.2.0", "tests", "519 passed"), ("bottle", "0.13.5", "test", "369 passed")],
)
def test_a_package_passes_its_own_tests(project, package, version, tests, outcome):
    download = "download", "--no-deps", f"--no-binary={package}", f"{package}=={version}"
    fetched = project.python("-m", "pip", *download)
    assert fetched.returncode == 0, fetched.stderr
    with tarfile.open(project.root / f"{package}-{version}.tar.gz") as archive:
        archive.extractall(project.root, filter="data")
    root = project.root / f"{package}-{version}"
    (root / "widgets.py").write_text(WIDGETS)
    (root / "conftest.py").write_text("import widgets\n")
    source = package if (root / package).is_dir() else f"{package}.py"

    listed = project.swarm_types("explain", "--format=json", source, cwd=root)
    assert len(json.loads(listed.stdout)["calls"]) > 10
    done = project.python("-m", "pytest", "--swarm-lenient", "-q", tests, cwd=root)
    assert re.search(rf"^{outcome}\b", done.stdout, re.MULTILINE), done.stdout
    assert done.returncode == 0
