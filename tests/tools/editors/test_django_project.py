"""The Django example, as the other checkers see it with django-stubs and without its plugin."""

import shutil

import pytest

USES = """\
from typing import assert_type
from shop.models import Order, RushOrder
from swarm_types.django import SwarmQuerySet

def use(orders: SwarmQuerySet[RushOrder]) -> None:
    assert_type(orders.paid(), SwarmQuerySet[RushOrder])
    assert_type(orders.filter(cents=1).paid()[:5].summary(), str)
    assert_type(orders.paid().cents, int)
    Order.objects.paid().summary()
    Order.objects.filter(cents=1).paid().summary()
    orders.payd()  # wrong
    orders.paid(1)  # wrong
"""


@pytest.fixture(scope="module")
def shop(new_workspace, checkout):
    made = new_workspace()
    shutil.copytree(checkout / "examples/django_shop/shop", made.root / "shop")
    made.write({"uses.py": USES})
    made.write_stubs()
    return made


@pytest.mark.parametrize("checker", ["pyright", "ty", "pyrefly"])
def test_only_the_mistakes_are_errors(shop, checker):
    found = getattr(shop, checker)()
    assert set(found) == shop.marked("# wrong"), found
