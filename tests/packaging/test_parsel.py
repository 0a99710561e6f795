"""The port of parsel, which pip fetches."""

import subprocess
import sys

import pytest


@pytest.mark.downloads
def test_ported_parsel_passes_its_own_tests_and_keeps_an_override(checkout):
    command = [sys.executable, checkout / "scripts" / "port_parsel.py"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines() == [
        "group methods: jmespath xpath css re re_first getall get attrib drop "
        "extract extract_first",
        "parsel's tests: 368 passed, 2 skipped",
        "Selector: ['cod', 'eel']",
        "Shouting: ['COD', 'EEL']",
        "a slice: ['EEL']",
        "no match: Shouting",
        "mypy: Success: no issues found in 4 source files",
    ]
