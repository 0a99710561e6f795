"""The Django example, as the other checkers see it with django-stubs and without its plugin."""

import shutil

import pytest

pytestmark = pytest.mark.slow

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


@pytest.mark.parametrize("checker", ["pyright", "ty", "pyrefly"])
def test_only_the_mistakes_are_errors(workspace, checkout, checker):
    shutil.copytree(checkout / "examples/django_shop/shop", workspace.root / "shop")
    workspace.write({"uses.py": USES})
    workspace.write_stubs()
    found = getattr(workspace, checker)()
    assert set(found) == workspace.marked("# wrong"), found
