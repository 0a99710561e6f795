"""Where Django would return a plain query set or a list, the result is still a swarm."""

import pickle

import pytest
from django.db.models import CASCADE, ForeignKey, Model, Prefetch, QuerySet
from django.test.utils import isolate_apps
from safedelete.managers import SafeDeleteManager
from shop.models import Customer, Order, Rush, Tag
from zoo.models import Animal, Crate, CrateRows, Dog, Weighed

from swarm_types import extend
from swarm_types._compiled import Site
from swarm_types.django import SwarmQuerySet

COMBINED = {
    "orders[:2] | plain.filter(cents=80)": [10, 20, 80],
    "orders[:2] ^ plain.filter(cents__gt=10)": [10, 40, 80],
    "orders.none() | plain": [10, 20, 40, 80],
    "orders.none() ^ plain": [10, 20, 40, 80],
    "orders & plain.none()": [],
    "orders.none().union(plain.filter(cents=10))": [10],
    "orders.none().union(plain.filter(cents=10), plain.filter(cents=40))": [10, 40],
    "orders.intersection(plain.none())": [],
    "orders.none().difference(plain)": [],
}


@pytest.mark.parametrize(("text", "cents"), COMBINED.items())
def test_a_combination_has_the_class_of_its_left_side(queries, text, cents):
    plain = QuerySet(Order)
    rows = eval(text, {"orders": Order.objects.order_by("cents"), "plain": plain})
    assert (type(rows), type(plain), len(queries)) == (SwarmQuerySet, QuerySet, 0)
    assert (sorted(order.cents for order in rows), rows.label()) == (cents, f"{len(cents)} Order")


def test_a_combination_keeps_its_values(ann):
    rows = Order.objects.none().union(QuerySet(Order).values_list("cents", flat=True))
    assert sorted(rows.large()) == [20, 40, 80]


def test_a_combination_keeps_the_behaviour_of_a_library(database):
    for kg in 1, 2, 3:
        Crate.objects.create(kg=kg)
    Dog.objects.create(kg=2)
    assert type((Animal.objects.none() | QuerySet(Animal)).heavy().get()) is Dog
    assert (Crate.objects.order_by("kg")[:2] ^ Crate.objects.filter(kg=1)).heavy().weights() == [2]
    Crate.objects.filter(kg=3).delete()
    either = SwarmQuerySet(Crate).none() | Crate.deleted_objects.all()
    loaded = pickle.loads(pickle.dumps(either))
    assert (either.heavy().weights(), loaded.heavy().weights()) == ([3], [3])
    loaded.undelete()
    assert Crate.objects.weights() == [1, 2, 3]


def test_a_slice_of_fetched_rows_is_a_query_set_that_has_them(queries):
    ordered = Prefetch("orders", Order.objects.order_by("cents").prefetch_related("tags"))
    orders = Customer.objects.prefetch_related(ordered).get(name="Ann").orders.all()
    rows = orders[1:][:1]
    assert (rows.label(), rows[0] is orders[1], rows[0].tags.count()) == ("1 Order", True, 0)
    assert (orders[::2], len(queries)) == ([orders[0], orders[2]], 3)
    assert (rows.cents, orders[:2].cents, orders[5:].cents) == (20, 30, 0)


def test_a_prefetch_of_a_plain_query_set_gives_swarms(queries):
    plain = Prefetch("orders", QuerySet(Order))
    ann = Customer.objects.prefetch_related(plain).get(name="Ann")
    tag = Tag.objects.prefetch_related(plain).get(name="new")
    assert (ann.orders.label(), ann.orders.all().label()) == ("3 Order", "3 Order")
    assert (tag.orders.all().label(), len(queries)) == ("1 Order", 4)
    assert ann.orders.filter(cents__gt=10).paid().cents == 20
    assert tag.orders.filter(cents=10).paid().cents == 10


@isolate_apps("zoo")
def test_a_related_manager_takes_the_class_that_the_default_manager_was_given():
    class Shed(Model):
        class Meta:
            app_label = "zoo"

    class Box(Weighed):
        shed = ForeignKey(Shed, CASCADE)
        owner = None
        objects = SafeDeleteManager(CrateRows)

        class Meta:
            app_label = "zoo"

    rows = Shed(pk=1).box_set.heavy()
    assert (type(rows), len(rows.query.where.children)) == (CrateRows, 2)


def test_a_compiled_call_runs_the_method_of_the_rows_that_mypy_saw(ann):
    def label(cents):
        return f"{sum(cents)} cents"

    amount = type("Amount", (int,), {})
    extend(amount)(label)
    rows = Order.objects.values_list("cents", flat=True)
    assert (Site("label").bind(rows, amount)(), rows.label()) == ("150 cents", "4 Order")
    Dog.objects.create(kg=2)
    assert Site("weights").bind(Animal.objects.instance_of(Dog), Dog)() == [-2]
    assert Site("label").bind(Rush.objects.all(), Order)() == "4 Rush!"
