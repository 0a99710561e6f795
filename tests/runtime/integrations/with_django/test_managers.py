"""`objects = SwarmManager()`, in the project of `site/`."""

import copy
import inspect
import io
import pickle
from collections.abc import Iterable
from unittest import mock

import pydantic
import pytest
from asgiref.sync import async_to_sync
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import models
from django.db.migrations.state import ModelState
from django.template import Context, Engine
from django.test import Client
from shop.models import Customer, Gift, NamedQuerySet, Order, Rush, Shelf, ShelfQuerySet, Tag

from swarm_types import SwarmList, SwarmTuple, element_type, extend, menu
from swarm_types.django import SwarmManager, SwarmQuerySet


def cents(orders):
    return sorted(order.cents for order in orders)


def test_every_kind_of_manager_serves_the_group_methods(ann):
    assert cents(Order.objects.paid()) == [10, 20, 80]
    assert cents(ann.orders.paid()) == cents(ann.orders(manager="objects").paid()) == [10, 20]
    assert cents(Tag.objects.get(name="new").orders.paid()) == [10]
    assert Order.objects.get(cents=10).tags.names() == ["#big", "#new"]
    assert (Order.objects.cents, Order.objects.db_manager("default").cents) == (150, 150)


def test_a_chain_runs_one_query_when_its_rows_are_read(ann, queries):
    chain = ann.orders.paid().filter(cents__lt=50).tagged(least=2).order_by("cents").paid()[:5]
    assert (type(chain), element_type(chain), "paid" in dir(chain)) == (SwarmQuerySet, Order, True)
    assert len(queries) == 0
    assert [(order.cents, order.tag_count) for order in chain] == [(10, 2)]
    assert (chain.label(), len(queries)) == ("1 Order", 1)


def test_proxy_child_and_abstract_models_inherit_and_override(ann, queries):
    assert Rush.objects.none().paid().label() == "0 Rush!"
    assert len(queries) == 0
    assert Rush.objects.paid().label() == "3 Rush!"
    assert Gift.objects.paid().label() == "0 wrapped"
    assert Customer.objects.names() == ["Ann", "Bo"]
    assert Tag.objects.filter(name="new").names() == ["#new"]


def test_a_subscript_does_not_hide_the_model():
    class Orders(SwarmQuerySet[Order]): ...

    assert element_type(SwarmQuerySet[Order](Rush)) is Rush
    assert element_type(Orders(Rush).all()) is Rush
    assert element_type(NamedQuerySet[Order](Gift)) is Gift


def test_async_code(ann):
    async def read():
        rows = [order.cents async for order in ann.orders.paid().order_by("cents")]
        return rows, await Order.objects.paid().acount(), await ann.orders.largest()

    assert async_to_sync(read)() == ([10, 20], 3, 40)


def render(text, **names):
    return Engine(string_if_invalid="refused").from_string(text).render(Context(names))


def test_templates(ann):
    text = (
        "{{ ann.orders.paid.cents }} {% for o in ann.orders.all.paid %}{{ o.cents }},{% endfor %}"
    )
    assert render(text, ann=ann) == "30 10,20,"
    assert render("{{ orders.label }} {{ orders.typo }}", orders=Rush.objects) == "4 Rush! refused"


@pytest.mark.parametrize("model", [Order, Rush])
def test_alters_data_holds_also_for_an_override(ann, model):
    rows = model.objects.all()
    for orders in model.objects, rows, ann.orders, SwarmList(rows, of=model):
        assert render("{{ orders.settle }}", orders=orders) == "refused"
    assert Order.objects.paid().count() == 3
    assert (model.objects.settle(), Order.objects.paid().count()) == (4, 4)


@pytest.mark.parametrize(
    ("model", "name", "why"),
    [
        (Order, "purge", "the group method is queryset_only"),
        (Rush, "purge", "the group method is queryset_only"),
        (Order, "_hidden", "the group method is private"),
    ],
)
def test_a_manager_withholds_what_django_would(model, name, why):
    with pytest.raises(AttributeError) as caught:
        getattr(model.objects, name)
    assert str(caught.value) == (
        f"'SwarmManager' object has no attribute '{name}', as {why}: "
        f"call it on a query set, as in .all().{name}"
    )
    assert (name in dir(model.objects), hasattr(model.objects.all(), name)) == (False, True)


def test_a_manager_offers_the_rest():
    assert (Order.objects._shown(), "paid" in dir(Order.objects)) == ("shown", True)
    with pytest.raises(AttributeError, match=r"^'SwarmManager' object has no attribute 'names'$"):
        Order.objects.names()
    assert not hasattr(SwarmManager(), "paid")


def test_a_method_of_a_manager_is_an_ordinary_bound_method(ann):
    label = Order.objects.label
    assert label() == "4 Order"
    Order.objects.filter(cents=80).delete()
    assert label() == pickle.loads(pickle.dumps(label))() == "3 Order"
    assert list(inspect.signature(Order.objects.tagged).parameters) == ["least"]
    assert Order.objects.paid.__doc__ == "Keep the orders that are paid."
    with pytest.warns(UserWarning, match="outdated") as warned:
        Order.objects.outdated()
    assert warned[0].filename == __file__
    with mock.patch.object(Order, "label", return_value="patched"):
        assert (label(), ann.orders.label()) == ("patched", "patched")


def test_an_extension_serves_a_manager(ann):
    @extend(Customer)
    def initials(customers: Iterable[Customer]):
        return [customer.name[0] for customer in customers]

    assert Customer.objects.initials() == ["A", "B"]


def test_a_method_that_builds_a_query_runs_after_values(ann):
    totals = Order.objects.values("is_paid").large().with_total().order_by("is_paid")
    expected = [{"is_paid": False, "total": 40}, {"is_paid": True, "total": 100}]
    assert (list(totals), element_type(totals), "paid" in dir(totals)) == (expected, Order, True)
    assert sorted(ann.orders.values_list("cents", flat=True).large()) == [20, 40]
    assert list(pickle.loads(pickle.dumps(totals)).filter(total=40).large()) == expected[:1]
    assert Rush.objects.values_list("cents").label() == "4 Rush!"


def test_a_method_that_reads_models_fails_after_values(ann):
    with pytest.raises(AttributeError, match=r"^'dict' object has no attribute 'name'$"):
        Customer.objects.values("name").names()


@pytest.mark.parametrize("clone", [copy.copy, lambda rows: pickle.loads(pickle.dumps(rows))])
def test_a_pickle_keeps_the_rows_and_the_model(queries, clone):
    rows = clone(Rush.objects.paid())
    assert (rows.label(), len(queries)) == ("3 Rush!", 1)
    assert copy.deepcopy(rows).filter(cents=10).label() == "1 Rush!"


def test_prefetched_rows_serve_without_a_query(ann, queries):
    paid = models.Prefetch("orders", Order.objects.paid())
    customers = Customer.objects.prefetch_related(paid).order_by("name")
    assert [customer.orders.label() for customer in customers] == ["2 Order", "1 Order"]
    assert customers[0].orders.all()[:1].label() == "1 Order"
    assert len(queries) == 2


def test_a_related_manager_runs_the_override_of_the_proxy_that_was_prefetched(ann, queries):
    rushed = models.Prefetch("orders", Rush.objects.all())
    customer = Customer.objects.prefetch_related(rushed).get(name="Ann")
    assert (customer.orders.label(), customer.orders.all().label()) == ("3 Rush!", "3 Rush!")
    assert len(queries) == 2
    with mock.patch.object(Rush, "total_cents", return_value="of Rush"):
        assert customer.orders.cents == "of Rush"


def test_chainable_methods_read_the_rows(ann):
    assert Order.objects.where(lambda order: order.cents > 30).label() == "2 Order"
    Gift.objects.create(customer=ann, cents=5)
    mixed = SwarmTuple[Order]([*Rush.objects.paid(), *Gift.objects.all()])
    assert [part.label() for part in mixed.by_class().values()] == ["3 Rush!", "1 wrapped"]
    assert "paid" in [item.name for item in menu(Order.objects.all())]


def test_users_subclasses_of_both_classes(ann):
    for name in "b", "", "a":
        ann.shelves.create(name=name)
    assert Shelf.sorted.newest()[:1].names() == ["a"]
    assert Shelf.sorted.names() == ann.shelves.newest().names() == ["", "a", "b"]
    assert (Shelf.made.shouted(), Shelf.made.names()) == (["", "A", "B"], ["", "a", "b"])
    assert Shelf.named.names() == ["a", "b"]
    assert (Shelf.own.first_name(), type(Shelf.own.filter())) == ("", ShelfQuerySet)
    assert Shelf.sorted.deconstruct()[:3] == (True, None, "shop.models.NamedQuerySet")


def test_a_manager_refuses_a_query_set_that_is_no_swarm():
    class Orders(models.QuerySet): ...

    with pytest.raises(TypeError) as caught:
        SwarmManager.from_queryset(Orders)
    assert str(caught.value) == (
        "SwarmManager needs a SwarmQuerySet, and Orders is not one: "
        "write class Orders(SwarmQuerySet)"
    )


def test_admin_lists_filters_and_acts(ann):
    client = Client()
    client.force_login(User.objects.create_superuser("root"))
    page = client.get("/admin/shop/order/?is_paid__exact=1&q=0")
    assert "3 results" in page.content.decode()
    owed = Order.objects.get(is_paid=False)
    assert client.get(f"/admin/shop/order/{owed.pk}/change/").status_code == 200
    client.post("/admin/shop/order/", {"action": "settle", "_selected_action": [owed.pk]})
    assert Order.objects.paid().count() == 4


def test_makemigrations_detects_no_change(tables):
    """The migration names no class of this package: it is that of the models without them."""
    output = io.StringIO()
    call_command("makemigrations", "shop", check=True, dry_run=True, stdout=output)
    assert output.getvalue() == "No changes detected in app 'shop'\n"
    assert ModelState.from_model(Order).managers == []
    call_command("check", stdout=output)


def test_a_query_set_is_an_arbitrary_type_to_pydantic(queries):
    class Page(pydantic.BaseModel, arbitrary_types_allowed=True):
        orders: SwarmQuerySet[Order]

    orders = Order.objects.paid()
    assert (Page(orders=orders).orders is orders, len(queries)) == (True, 0)
