"""Sets Django up with the project in `site/`, which the plugin's tests also type-check."""

import os
import sys
from pathlib import Path
from unittest import mock

import django
import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

sys.path.append(str(Path(__file__).with_name("site")))
with mock.patch.dict(os.environ, DJANGO_SETTINGS_MODULE="shop.settings"):
    django.setup()


@pytest.fixture(scope="session")
def tables():
    call_command("migrate", run_syncdb=True, verbosity=0)


@pytest.fixture
def database(tables):
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@pytest.fixture
def ann(database):
    """Ann has paid 10 and 20 and owes 40. Bo has paid 80. Ann's first order has two tags."""
    customers, tags = (apps.get_model("shop", name).objects for name in ("Customer", "Tag"))
    ann, bo = (customers.create(name=name) for name in ("Ann", "Bo"))
    rows = [(ann, 10, True), (ann, 20, True), (ann, 40, False), (bo, 80, True)]
    first, *_ = [
        customer.orders.create(cents=cents, is_paid=paid) for customer, cents, paid in rows
    ]
    first.tags.set([tags.create(name=name) for name in ("new", "big")])
    return ann


@pytest.fixture
def queries(ann):
    with CaptureQueriesContext(connection) as captured:
        yield captured
