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
STRUCTURAL = "2 priced, 0 priced, 1 priced, 1 rows, 1 rows\n"
"""What the program with structural extensions prints."""


@pytest.mark.parametrize("frozen", FROZEN, ids=lambda path: path.stem)
def test_built_code_of_a_release_runs(frozen, tmp_path):
    for name, lines in json.loads(frozen.read_text()).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("\n".join(lines))
    done = subprocess.run(
        [sys.executable, tmp_path / "main.py"], capture_output=True, text=True, check=False
    )
    printed = STRUCTURAL if frozen.stem.endswith("structural") else PRINTED
    assert (done.stderr, done.stdout) == ("", printed * 2)
