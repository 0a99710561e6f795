"""Every sample that mypy passes without a note also runs, compiled if it says that it is."""

import re
import sys
from pathlib import Path

import pytest
import yaml

SAMPLES = [
    pytest.param(case, id=case["case"])
    for path in sorted(Path(__file__).parent.rglob("test_*.yml"))
    for case in yaml.safe_load(path.read_text(encoding="utf-8"))
    if "out" not in case and not re.search(r"# [EN]:", str(case))
]


@pytest.mark.parametrize("case", SAMPLES)
def test_accepted_sample_runs(case, project):
    if "3, 12" in case.get("skip", "") and sys.version_info < (3, 12):
        pytest.skip("uses the syntax of Python 3.12")
    files = {each["path"]: each.get("content", "") for each in case.get("files", ())}
    project.write(files | {"main.py": case["main"]})
    if "disable_error_code" in case.get("mypy_config", ""):
        done = project.swarm_types("run", "main.py")
    else:
        done = project.python("main.py")
    assert (done.returncode, done.stderr) == (0, "")
