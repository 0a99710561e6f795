"""What `build` wrote in a release runs on today's runtime. Each frozen file is one program."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

FROZEN = sorted(Path(__file__).with_name("built").glob("*.json"))

# The program prints this twice, as a site takes a shorter way after its first call.
PRINTED = """\
1 Herring, 1 Herring?, Herring, 1, 2 Herring
1 Fish!, 0 Herring!, 0 Sprat, 1 Herring
"""


@pytest.mark.parametrize("frozen", FROZEN, ids=lambda path: path.stem)
def test_built_code_of_a_release_runs(frozen, tmp_path):
    for name, lines in json.loads(frozen.read_text()).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("\n".join(lines))
    done = subprocess.run(
        [sys.executable, tmp_path / "main.py"], capture_output=True, text=True, check=False
    )
    assert (done.stderr, done.stdout) == ("", PRINTED * 2)
