"""Port django-reversion: make the methods of `VersionQuerySet` group methods of `Version`.

It fetches the app with pip into a temporary folder and rewrites `models.py` there. It runs the
app's own tests on SQLite, before and after, then `makemigrations` and a proxy model that overrides
a group method. It exits 1 if any of that fails. Run it with this project's `test` extra.
"""

import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import libcst as cst
from libcst import matchers as m
from porting import Checkout, replace

VERSION = "6.5.2"

IMPORTS = """
from swarm_types import groupmethod
from swarm_types.django import SwarmManager
"""

# The app's own settings also ask for PostgreSQL and MySQL.
SETTINGS = """
from test_project.settings import *

DATABASES = {name: {"ENGINE": "django.db.backends.sqlite3", "NAME": name} for name in DATABASES}
"""
MANAGE = "-m", "django"
OPTIONS = "--pythonpath=tests", "--settings=on_sqlite"

PROXY = """
from reversion.models import Revision, Version

class Archived(Version):
    class Meta:
        proxy = True
        app_label = "test_app"

    @classmethod
    def get_for_model(cls, versions, model, model_db=None):
        return super().get_for_model(versions, model, model_db="archive")

from test_app.models import TestModel
for model in Version, Archived:
    found = model.objects.get_for_object_reference(TestModel, 1)
    print(model.__name__, "reads from", found.query.sql_with_params()[1][1])
"""
EXPECTED = "Version reads from default\nArchived reads from archive\n"


def port(source: str) -> tuple[str, list[str]]:
    """Return the new text of `models.py`, and the names of its group methods."""
    module = cst.parse_module(source)
    classes = {node.name.value: node for node in module.body if isinstance(node, cst.ClassDef)}
    query_set, model = classes["VersionQuerySet"], classes["Version"]
    methods = [node for node in query_set.body.body if isinstance(node, cst.FunctionDef)]
    moved = model.body.with_changes(body=[*model.body.body, *map(_group_method, methods)])
    as_manager = m.Call(m.Attribute(m.Name("VersionQuerySet"), m.Name("as_manager")))
    imports = m.SimpleStatementLine([m.ImportFrom()])
    last_import = [node for node in module.body if m.matches(node, imports)][-1]
    replacements: dict[cst.CSTNode, list[cst.CSTNode]] = {
        last_import: [last_import, *cst.parse_module(IMPORTS).body],
        query_set: [],
        model: [replace(model.with_changes(body=moved), as_manager, "SwarmManager()")],
    }
    body = [new for node in module.body for new in replacements.get(node, [node])]
    return module.with_changes(body=body).code, [method.name.value for method in methods]


def _group_method(method: cst.FunctionDef) -> cst.FunctionDef:
    """Turn `def get_unique(self)` into `def get_unique(cls, versions)`."""
    parameters = [cst.Param(cst.Name("cls")), *method.params.params]
    node = method.with_changes(
        decorators=[cst.Decorator(cst.Name("groupmethod"))],
        params=method.params.with_changes(params=parameters),
    )
    return replace(node, m.Name("self"), "versions")


def _tests_passed(app: Checkout) -> str:
    report = app.python(*MANAGE, "test", "tests", *OPTIONS)
    return ", ".join(re.findall(r"^(Ran \d+ tests|OK.*)", report, re.MULTILINE))


def _lines(source: str) -> int:
    return sum(bool(line.strip()) for line in source.splitlines())


def main() -> None:
    with TemporaryDirectory() as work:
        app = Checkout(Path(work), "django_reversion", VERSION)
        (app.root / "on_sqlite.py").write_text(SETTINGS, encoding="utf-8")
        print("tests before:", _tests_passed(app))

        path = app.root / "reversion" / "models.py"
        original = path.read_text(encoding="utf-8")
        ported, names = port(original)
        path.write_text(ported, encoding="utf-8")
        print("group methods:", *names)
        print(f"lines that are not blank: {_lines(original)} before, {_lines(ported)} after")
        print("tests after:", _tests_passed(app))
        changes = app.python(*MANAGE, "makemigrations", "reversion", "--check", *OPTIONS)
        print("makemigrations:", changes, end="")

        app.python(*MANAGE, "migrate", *OPTIONS)
        shown = app.python(*MANAGE, "shell", "--verbosity=0", f"--command={PROXY}", *OPTIONS)
        print(shown, end="")
        if shown != EXPECTED:
            sys.exit(f"the override did not run; expected:\n{EXPECTED}")


if __name__ == "__main__":
    main()
