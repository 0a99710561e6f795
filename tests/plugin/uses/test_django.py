"""Query sets and managers, beside the plugin of django-stubs in either order."""

import os
import shutil

import pytest

PLUGINS = ["swarm_types.mypy", "mypy_django_plugin.main"]
ORDERS = [
    pytest.param(PLUGINS, id="first"),
    pytest.param(PLUGINS[::-1], id="last", marks=pytest.mark.slow),
]
CONFIG = """
[tool.mypy]
plugins = {}
strict = true
untyped_calls_exclude = ["safedelete", "mptt"]
[[tool.mypy.overrides]]
module = ["mptt.*"]
follow_untyped_imports = true
[[tool.mypy.overrides]]
module = ["shop.*", "zoo.*", "libraries", "right", "wrong"]
enable_error_code = ["swarm-plain-call"]
[tool.django-stubs]
django_settings_module = "shop.settings"
"""

RIGHT = """
    from datetime import date
    from typing import Any, Self, TypeVar, assert_type
    from django.db.models import Count, Prefetch, QuerySet
    from shop.models import Customer, Gift, NamedQuerySet, Order, Rush, Shelf, Tag
    from swarm_types import Swarm, SwarmTuple, group
    from swarm_types.django import SwarmManager, SwarmQuerySet

    async def use(customer: Customer, order: Order, tag: Tag) -> None:
        assert_type(Order.objects.paid(), SwarmQuerySet[Order])
        assert_type(Rush.objects.filter(cents=1).paid().tagged(2)[:3], SwarmQuerySet[Rush])
        assert_type(Gift.objects.paid().get().note, str)
        assert_type(Customer.objects.names(), list[str])
        assert_type(Order.objects.cents, int)
        assert_type(Order._default_manager.paid(), SwarmQuerySet[Order])
        assert_type(customer.orders.paid(), SwarmQuerySet[Order])
        assert_type(customer.orders.exclude(cents=0).paid(), SwarmQuerySet[Order])
        assert_type(order.tags.names(), list[str])
        assert_type(tag.orders.order_by("cents").paid(), SwarmQuerySet[Order])
        assert_type(Order.objects.annotate(n=Count("tags")).paid().filter(n=1).get().n, int)
        assert_type(await Order.objects.paid().largest(), int)
        assert_type(Order.objects.where(lambda row: row.is_paid), SwarmTuple[Order])
        assert_type(Order.objects._shown(), str)
        assert_type(Order.objects.all().purge(), None)
        assert_type(SwarmQuerySet(Rush).paid(), SwarmQuerySet[Rush])
        paid = Prefetch("orders", Order.objects.paid(), to_attr="settled")
        assert_type(Customer.objects.prefetch_related(paid).get().settled, list[Order])
        assert_type(Shelf.sorted.newest(), NamedQuerySet[Shelf])
        assert_type(Shelf.sorted.newest().names() + Shelf.sorted.names(), list[str])
        assert_type(Shelf.made.shouted() + Shelf.made.names() + Shelf.named.names(), list[str])
        assert_type(Shelf.own.names() + customer.shelves.names(), list[str])
        assert_type(Order.objects.extra(where=["1"]).paid(), SwarmQuerySet[Order])
        assert_type(tag.orders.extra(where=["1"]).paid(), SwarmQuerySet[Order])
        assert_type(Order.objects.values("cents").large().get()["cents"], int)
        assert_type(tag.orders.values_list("cents", flat=True).large(), SwarmQuerySet[Order, int])
        assert_type(Order.objects.paid().values("is_paid").with_total(), SwarmQuerySet[Order, Any])
        assert_type(Order.objects.all().dates("day", "day").large(), SwarmQuerySet[Order, date])
        assert_type(Order.objects.large().paid(), SwarmQuerySet[Order])
        as_swarm: Swarm[Order] = Rush.objects.all()
        as_query_set: QuerySet[Order] = Rush.objects.paid()

    class Counted(Order):
        class Meta:
            abstract = True

        @group
        @classmethod
        def counted(cls, orders: SwarmQuerySet[Self]) -> SwarmQuerySet[Self]:
            return orders.annotate(n=Count("tags")).paid()

        @group
        @classmethod
        def by_payment(cls, orders: SwarmQuerySet[Self]) -> SwarmQuerySet[Self, Any]:
            return orders.values("is_paid").annotate(n=Count("tags")).large().with_total()

    T = TypeVar("T", bound=Order)

    def counted(orders: SwarmQuerySet[T]) -> SwarmQuerySet[T]:
        orders = orders.alias(unseen=Count("tags")).annotate(Count("tags")).paid()
        assert_type(orders.annotate(n=Count("tags")).paid().get().n, int)
        return orders.prefetch_related(Prefetch("tags", to_attr="labels"))

    def either(orders: SwarmManager[Rush] | SwarmQuerySet[Rush]) -> None:
        assert_type(orders.paid(), SwarmQuerySet[Rush])
"""

MANAGERS = {
    "Crate": [
        "Crate.objects",
        "Crate.all_objects",
        "Crate.made",
        "owner.crate_set",
        "keeper.crates",
    ],
    "Animal": [
        "Animal.objects",
        "Animal.made",
        "Animal.swapped",
        "owner.animal_set",
        "keeper.animals",
    ],
    "Dog": ["Dog.objects", "Dog.made"],
    "Place": ["Place.objects", "Place.made", "owner.place_set", "keeper.places"],
    "Bale": ["Bale.available_objects", "Bale.light", "owner.bale_set", "keeper.bales"],
    "Branch": ["Branch.objects", "branch.children", "owner.branch_set", "keeper.branches"],
    "Tool": ["Tool.objects", "Tool.made", "Tool.migrated", "owner.tool_set", "keeper.tools"],
}
ZOO = """\
from typing import assert_type
from swarm_types.django import SwarmQuerySet
from zoo.models import Animal, Bale, Branch, Crate, Dog, Keeper, Owner, Place, Tool
owner, keeper, branch = Owner(), Keeper(), Branch.objects.get()
"""
FOR_EACH_MANAGER = """
assert_type({manager}.heavy(), SwarmQuerySet[{model}])
assert_type({manager}.all().heavy().weights(), list[int])
assert_type({manager}.exclude(kg=1).heavy(), SwarmQuerySet[{model}])
assert_type({manager}.get(), {model})
assert_type({manager}.values_list("kg", flat=True), SwarmQuerySet[{model}, int])
{manager}.haevy()  # type: ignore[attr-defined]
"""
LIBRARIES = (
    ZOO
    + """
assert_type(Crate.named.heavy(), SwarmQuerySet[Crate])
assert_type(Animal.named.heavy(), SwarmQuerySet[Animal])
assert_type(Place.named.heavy(), SwarmQuerySet[Place])
assert_type(Tool.overriding.heavy(), SwarmQuerySet[Tool])
assert_type(Animal.objects.instance_of(Dog).get(), Dog)
assert_type(Place.objects.get_subclass(), Place)
Crate.objects.deleted_only()
assert_type(Crate._default_manager.heavy(), SwarmQuerySet[Crate])
assert_type(Animal.objects.non_polymorphic().get(), Animal)
"""
)
for model, managers in MANAGERS.items():
    LIBRARIES += "".join(FOR_EACH_MANAGER.format(manager=one, model=model) for one in managers)

ANY_ROWS = 'if it does not read the rows as models, let it take a "SwarmQuerySet[Self, Any]"'
WITHHELD = "so a manager lacks it; write .all()"
IMPORTS = [
    "from safedelete.queryset import SafeDeleteQueryset",
    "from shop.models import Order, Rush, Tag",
    "from swarm_types.django import SwarmQuerySet",
    "from zoo.models import Crate",
]
WRONG = {
    "Order.objects.payd()": '"SwarmManager[Order]" has no attribute "payd"  [attr-defined]',
    "Order.objects.names()": '"SwarmManager[Order]" has no attribute "names"  [attr-defined]',
    "Order.objects.delete()": '"SwarmManager[Order]" has no attribute "delete"  [attr-defined]',
    "Order.objects.paid(1)": 'Too many arguments for "paid" of "Order"  [call-arg]',
    "Order.objects.purge()": (
        f'Group method "purge" of "Order" is queryset_only, {WITHHELD}.purge  [swarm-container]'
    ),
    "Rush.objects.purge()": (
        f'Group method "purge" of "Rush" is queryset_only, {WITHHELD}.purge  [swarm-container]'
    ),
    "Order.objects._hidden()": (
        f'Group method "_hidden" of "Order" is private, {WITHHELD}._hidden  [swarm-container]'
    ),
    'Order.objects.values_list("cents", flat=True).paid()': (
        'Group method "paid" of "Order" needs a "SwarmQuerySet[Order, Order]", not '
        f'"SwarmQuerySet[Order, int]"; {ANY_ROWS}  [swarm-container]'
    ),
    'Order.objects.paid().values_list("cents").label()': (
        'Group method "label" of "Order" needs a "Collection[Order]", not '
        f'"SwarmQuerySet[Order, tuple[int]]"; {ANY_ROWS}  [swarm-container]'
    ),
    "Order.objects.order_by(3)": 'has incompatible type "int"; expected "str | Combinable"',
    'Order.objects.order_by("cnts")': "Cannot resolve keyword 'cnts' into field",
    'Order.objects.values("cnts")': "Cannot resolve keyword 'cnts' into field",
    "Tag().orders.filter(cnts=1)": "Cannot resolve keyword 'cnts' into field",
    "Crate.objects.exclude(kgs=1)": "Cannot resolve keyword 'kgs' into field",
    "Crate.deleted_objects.heavy()": (
        '"SafeDeleteDeletedManager" has no attribute "heavy"  [attr-defined]'
    ),
    "class Late(SafeDeleteQueryset, SwarmQuerySet): ...": (
        '"Late" takes no model from "SafeDeleteQueryset", so mypy cannot find its group methods; '
        'list "SwarmQuerySet" first  [swarm-definition]'
    ),
    "Order.objects.filter(cnts=1)": "Cannot resolve keyword 'cnts' into field",
    "Order.objects.paid().filter(cnts=1)": "Cannot resolve keyword 'cnts' into field",
}


@pytest.mark.parametrize("plugins", ORDERS)
def test_types_are_exact_and_mistakes_are_errors(project, checkout, plugins):
    site = checkout / "tests/runtime/integrations/with_django/site"
    shutil.copytree(site, project.root, dirs_exist_ok=True)
    wrong = "\n".join([*IMPORTS, *WRONG])
    project.write({"libraries.py": LIBRARIES})
    project.write({"pyproject.toml": CONFIG.format(plugins), "right.py": RIGHT, "wrong.py": wrong})
    project.env["PYTHONPATH"] = str(project.root)
    cold = project.mypy(".")
    assert [line.partition(" error: ")[0] for line in cold] == [
        f"wrong.py:{number}:" for number, _ in enumerate(WRONG, len(IMPORTS) + 1)
    ], cold
    assert [line for line, part in zip(cold, WRONG.values(), strict=True) if part not in line] == []
    edit = "\n# The models now come from the cache."
    project.write({"wrong.py": wrong + edit, "libraries.py": LIBRARIES + edit})
    assert project.mypy(".") == cold


HIDING = """
    from typing import Self
    from django.db import models
    from shop.models import Customer, Named, Order
    from swarm_types import Group, SwarmTuple, extend, group, groupmethod
    from swarm_types.django import SwarmManager, SwarmQuerySet

    class Soft:
        @group(name="delete")
        @classmethod
        def soft_delete(cls, rows: Group[Self]) -> None: ...

    class Plain(Soft, models.Model):
        objects = models.Manager()

    class Note(Soft, models.Model):  # delete of Note
        objects = SwarmManager()

    class Memo(Note): ...

    class Rows(SwarmQuerySet["Letter"]): ...

    class Letter(models.Model):
        rows = Rows.as_manager()

        @groupmethod
        def remove(cls, rows: SwarmQuerySet[Self]) -> None: ...  # remove of Letter

    class Card(Named):
        @group(name="name", property=True)
        @classmethod
        def first_name(cls, rows: SwarmTuple[Self]) -> None: ...  # name of Card

    @extend(Order)
    def first(orders: Group[Order]) -> None: ...  # first of Order

    @extend(models.Model)
    def last(rows: Group[models.Model]) -> None: ...
"""


@pytest.mark.parametrize("plugins", ORDERS)
def test_a_name_of_django_is_refused_on_a_model_with_swarms(project, checkout, plugins):
    site = checkout / "tests/runtime/integrations/with_django/site"
    shutil.copytree(site, project.root, dirs_exist_ok=True)
    # django-stubs imports the models of an installed app, so Python meets them before mypy does.
    settings = (site / "shop/settings.py").read_text() + 'INSTALLED_APPS += ["hiding"]\n'
    project.write({"pyproject.toml": CONFIG.format(plugins), "shop/settings.py": settings})
    project.write({"hiding/__init__.py": "", "hiding/models.py": HIDING})
    project.env["PYTHONPATH"] = str(project.root)
    lines = (project.root / "hiding/models.py").read_text().splitlines()
    marked = [(n, *line.split()[-3::2]) for n, line in enumerate(lines, 1) if "  # " in line]
    assert sorted(project.mypy("hiding")) == sorted(
        f'hiding/models.py:{number}: error: Group method "{name}" of "{model}" is hidden by the '
        f'"{name}" of Django\'s query sets or managers; give it another name, or override '
        f'"{name}" in a subclass of "SwarmQuerySet"  [swarm-definition]'
        for number, name, model in marked
    )
    assert len(marked) == 4


@pytest.mark.downloads
def test_a_manager_is_exact_with_stubs_that_have_no_parameter_for_its_query_sets(project, checkout):
    stubs = "django-stubs==6.0.*", "django-stubs-ext==6.0.*"
    older = project.root.with_name("older")
    done = project.python("-m", "pip", "install", "--no-deps", "--target", older, *stubs)
    assert done.returncode == 0, done.stderr
    project.env["PYTHONPATH"] = f"{older}{os.pathsep}{project.root}"
    shutil.copytree(checkout / "examples/django_shop", project.root, dirs_exist_ok=True)
    uses = """
        from shop.models import Customer, Order
        reveal_type(Order.objects)
        reveal_type(Customer().orders.filter(cents=1).paid().get())
        Order.objects.order_by(3)
    """
    project.write({"uses.py": uses})
    assert [line for line in project.mypy("uses.py") if line.startswith("uses.py")] == [
        'uses.py:2: note: Revealed type is "swarm_types.django.SwarmManager[shop.models.Order]"',
        'uses.py:3: note: Revealed type is "shop.models.Order"',
        'uses.py:4: error: Argument 1 to "order_by" of "Manager" has incompatible type "int"; '
        'expected "str | Combinable"  [arg-type]',
    ]
