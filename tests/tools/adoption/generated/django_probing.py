"""Runs the probes of Django apps. A batch has a copy of this file among its unseen ones.

One app is installed at a time, so that one that fails to load takes no other with it.
"""

import logging
import re
from contextlib import ExitStack
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path

import django
from asgiref.sync import async_to_sync
from django.apps import apps
from django.conf import settings
from django.db import connections, models, transaction
from django.db.migrations.autodetector import MigrationAutodetector
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.graph import MigrationGraph
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.questioner import MigrationQuestioner
from django.db.migrations.state import ProjectState
from django.db.migrations.writer import MigrationWriter
from django.template import Context, Engine
from django.test import override_settings
from django.utils import timezone

DATABASES = "default", "other"
NOW = datetime(2020, 1, 1, tzinfo=UTC)
EVENTS = []
"""The SQL and the log records of the running probe."""


def write_migrations(numbers):
    _set_up()
    for number in numbers:
        with override_settings(INSTALLED_APPS=[f"shop{number}"]):
            (migration,) = _detected(f"shop{number}", ProjectState(), MigrationGraph())
            writer = MigrationWriter(migration, include_header=False)
            Path(writer.path).write_text(writer.as_string())


def run_probes(numbers):
    _set_up()
    for number in numbers:
        try:
            with override_settings(INSTALLED_APPS=[f"shop{number}"]):
                _run_app(number)
        except Exception as error:
            print(number, "fails to load:", repr(error))


def observe(number, receivers, calls):
    """Print the value and the events of each call on each receiver, and undo its writes."""
    for receiver, make in receivers.items():
        for text, call in calls.items():
            with ExitStack() as stack:
                for alias in DATABASES:
                    stack.enter_context(transaction.atomic(alias))
                    stack.callback(transaction.set_rollback, True, alias)
                    stack.enter_context(connections[alias].execute_wrapper(_record))
                EVENTS.clear()
                print(number, f"{text} on {receiver}:", _outcome(call, make), EVENTS)


def owner(model, alias="default", prefetch=None):
    rows = model.objects.using(alias)
    return (rows.prefetch_related(prefetch) if prefetch else rows).get(name="first")


def fetched(rows):
    len(rows)
    return rows


def render(template, **context):
    return Engine().from_string(template).render(Context(context))


def wait(method):
    async def call():
        return await method()

    return async_to_sync(call)()


class _Recorder(logging.Handler):
    def emit(self, record):
        EVENTS.append((record.name, record.getMessage()))


def _set_up():
    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}
    settings.configure(
        DATABASES={alias: dict(database) for alias in DATABASES},
        DEFAULT_AUTO_FIELD="django.db.models.AutoField",
    )
    django.setup()
    timezone.now = lambda: NOW
    logging.basicConfig(level=logging.INFO, handlers=[_Recorder()])


def _run_app(number):
    app = apps.get_app_config(f"shop{number}")
    loader = MigrationLoader(None)
    changes = _detected(app.label, loader.project_state(), loader.graph)
    operations = [step.describe() for migration in changes for step in migration.operations]
    print(number, "makemigrations:", operations)
    print(number, "checks:", [issue.id for model in app.get_models() for issue in model.check()])
    for alias in DATABASES:
        MigrationExecutor(connections[alias]).migrate(loader.graph.leaf_nodes())
        _fill(app, number, alias)
    import_module(f"probe{number}")
    for alias in DATABASES:  # Django reads the whole schema at each migration.
        connections[alias].connection.close()
        connections[alias].connection = None


def _detected(label, state, graph):
    questioner = MigrationQuestioner(specified_apps={label})
    detector = MigrationAutodetector(state, ProjectState.from_apps(apps), questioner)
    return detector.changes(graph).get(label, [])


def _fill(app, number, alias):
    """Give each model with cents rows that tell the filters, owners and databases apart."""
    customer = app.get_model(f"Customer{number}").objects.using(alias).create(name="first")
    tag = app.get_model(f"Tag{number}").objects.using(alias).create(name="first")
    for model in app.get_models():
        if model._meta.proxy or not hasattr(model, "cents"):
            continue
        for index in range(1, 6 if alias == "default" else 4):
            row = model(cents=100 * index, is_paid=index % 2 == 1, is_gone=index == 3)
            row.placed = NOW.replace(year=2017 + index)
            if hasattr(model, "customer") and index < 4:
                row.customer = customer
            row.save(using=alias)
            if hasattr(model, "tags") and index > 1:
                row.tags.add(tag)


def _record(execute, sql, parameters, many, context):
    steady = re.sub(r'SAVEPOINT "\w+"', "SAVEPOINT", sql)
    EVENTS.append((context["connection"].alias, steady, parameters))
    return execute(sql, parameters, many, context)


def _outcome(call, make):
    try:
        value = call(make())
        EVENTS.append("returned")  # What follows shows that a query set was still lazy.
        return _shown(value)
    except Exception as error:
        return type(error).__name__


def _shown(value):
    """Return `value` without the names of the classes of query sets and managers."""
    match value:
        case models.QuerySet():
            return "query set", [_shown(row) for row in value]
        case models.Manager():
            return "manager"
        case models.Model():
            return type(value).__name__, value.pk, value._state.db, getattr(value, "cents", None)
        case list() | tuple():
            return type(value)(map(_shown, value))
    return "callable" if callable(value) else value
