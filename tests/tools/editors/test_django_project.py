"""The Django example, as the other checkers see it with django-stubs and without its plugin."""

import shutil

import pytest

USES = """\
from typing import Any, assert_type
from crates import Crate, Tool
from shop.models import Order, RushOrder
from swarm_types.django import SwarmQuerySet

def use(orders: SwarmQuerySet[RushOrder]) -> None:
    assert_type(orders.paid(), SwarmQuerySet[RushOrder])
    assert_type(orders.filter(cents=1).paid()[:5].summary(), str)
    assert_type(orders.paid().cents, int)
    Order.objects.paid().summary()
    Order.objects.filter(cents=1).paid().summary()
    Order.objects.extra(where=["1"]).paid().summary()
    assert_type(orders.values("is_paid").with_total(), SwarmQuerySet[RushOrder, Any])
    Order.objects.values("is_paid").with_total()
    Crate.objects.heavy().weights()
    Crate.made.all().heavy().weights()
    Tool.objects.heavy().weights()
    orders.payd()  # wrong
    orders.paid(1)  # wrong
"""

CRATES = """\
from typing import Any, Final, Self, TypeVar
from django.db import models
from safedelete.managers import SafeDeleteManager
from safedelete.models import SafeDeleteModel
from safedelete.queryset import SafeDeleteQueryset
from swarm_types import Group, groupmethod
from swarm_types.django import SwarmQuerySet

M = TypeVar("M", bound=models.Model, covariant=True)
MYPY: Final = False

class Weighed:
    @groupmethod
    def weights(cls, rows: Group[Self]) -> list[int]:
        return []

class Rows(SwarmQuerySet[M], SafeDeleteQueryset): ...

class Crate(Weighed, SafeDeleteModel):
    if not MYPY:
        objects: Any
    objects = SafeDeleteManager.from_queryset(Rows)()
    made = Rows.as_manager()

    @groupmethod
    def heavy(cls, rows: SwarmQuerySet[Self]) -> SwarmQuerySet[Self]:
        return rows

class Tools(SwarmQuerySet["Tool"]): ...

class Tool(Weighed, models.Model):
    objects = Tools.as_manager()

    @groupmethod
    def heavy(cls, rows: SwarmQuerySet[Self]) -> SwarmQuerySet[Self]:
        return rows
"""


@pytest.fixture(scope="module")
def shop(new_workspace, checkout):
    made = new_workspace()
    shutil.copytree(checkout / "examples/django_shop/shop", made.root / "shop")
    made.write({"uses.py": USES, "crates.py": CRATES})
    made.write_stubs()
    return made


@pytest.mark.parametrize("checker", ["pyright", "ty", "pyrefly"])
def test_only_the_mistakes_are_errors(shop, checker):
    found = getattr(shop, checker)()
    assert set(found) == shop.marked("# wrong"), found
