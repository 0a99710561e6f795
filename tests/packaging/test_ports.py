"""The ports of parsel and django-reversion, which pip fetches."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.downloads


def printed_by(script):
    command = [sys.executable, script]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def test_ported_reversion_passes_its_own_tests_and_needs_no_migration(checkout):
    assert printed_by(checkout / "scripts" / "port_reversion.py") == [
        "tests before: Ran 165 tests, OK",
        "group methods: get_for_model get_for_object_reference get_for_object get_deleted "
        "get_unique",
        "lines that are not blank: 334 before, 340 after",
        "tests after: Ran 165 tests, OK",
        "makemigrations: No changes detected in app 'reversion'",
        "Version reads from default",
        "Archived reads from archive",
    ]


def test_ported_parsel_passes_its_own_tests_and_keeps_an_override(checkout):
    assert printed_by(checkout / "scripts" / "port_parsel.py") == [
        "group methods: jmespath xpath css re re_first getall get attrib drop "
        "extract extract_first",
        "parsel's tests: 368 passed, 2 skipped",
        "Selector: ['cod', 'eel']",
        "Shouting: ['COD', 'EEL']",
        "a slice: ['EEL']",
        "no match: Shouting",
        "mypy: Success: no issues found in 4 source files",
    ]
