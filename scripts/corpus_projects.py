"""The real projects that `migrate_corpus.py` migrates."""

from typing import NamedTuple


class Project(NamedTuple):
    name: str
    version: str
    root: str
    """The folder that its package is imported from."""
    checked: list[str]
    """What to give mypy. A migration also gets the tests."""
    tested: list[str]
    """What to give pytest."""
    needs: tuple[str, ...] = ()
    tests: str = "tests"
    """The folder of its tests."""
    start: str = "."
    """The folder that its tests run in."""
    settings: str = ""
    """The module of Django's settings, for a Django app."""


DJANGO = "django>=5.2,<5.3", "django-stubs", "pytest-django", "psycopg[binary]"

TUNED_ON = [
    Project(
        "parsel",
        "1.12.1",
        ".",
        ["parsel", "tests"],
        ["docs", "parsel", "tests"],
        needs=(
            *("cssselect==1.3.0", "jmespath", "lxml", "psutil", "sybil", "w3lib"),
            *("types-jmespath", "types-lxml", "types-psutil"),
        ),
    ),
    Project(
        "rich",
        "14.3.3",
        ".",
        ["rich"],
        # Whether that test's pipe breaks is a race, also without a migration.
        ["tests", "-k", "not test_brokenpipeerror"],
        # As in rich's lock file: its tests compare rendered text.
        needs=("attrs", "markdown-it-py==3.0.0", "pygments==2.19.2"),
    ),
    Project("prompt_toolkit", "3.0.53", "src", ["src"], ["tests"], needs=("wcwidth",)),
    Project("unidiff", "1.0.1", ".", ["unidiff"], ["tests"]),
    Project("pysrt", "1.1.2", ".", ["pysrt"], ["tests"], needs=("chardet==5.2.0",)),
]
HELD_OUT = [
    Project(
        "django-allauth",
        "65.23.4",
        ".",
        ["allauth"],
        ["tests"],
        needs=(
            *DJANGO,
            *("django-ninja", "djangorestframework", "fido2<3", "oauthlib>=4.0.1,<5", "pillow"),
            *("pyjwt[crypto]", "pytest-asyncio==1.3.0", "python3-openid", "python3-saml"),
            *("pyyaml", "qrcode", "requests", "types-requests"),
        ),
        settings="tests.projects.regular.settings",
    ),
    Project(
        "django-auditlog",
        "3.4.3",
        ".",
        ["auditlog"],
        ["-o", "python_files=test*.py", "."],
        needs=(*DJANGO, "freezegun", "python-dateutil"),
        tests="auditlog_tests",
        start="auditlog_tests",
        settings="test_settings",
    ),
    Project(
        "intervaltree", "3.2.1", ".", ["intervaltree"], [], ("sortedcontainers",), tests="test"
    ),
]
"""Chosen by syntax alone. Whoever tunes `migrate` on them must choose new ones.

They are the first, by the alphabet, of some well-known projects that have eight methods in query
sets and managers, or in collection classes, and whose sdist has tests that pass on SQLite.
"""
PROJECTS = {project.name: project for project in (*TUNED_ON, *HELD_OUT)}
