"""The ways in which the models of a Django app get their managers, and the kin of `Order$`.

`FIELDS` stands for the fields that the methods query, and `OBJECTS` for the manager's line.
"""

from textwrap import dedent
from typing import NamedTuple

from .query_set_parts import FORWARDERS, Part

QUERY_SET, MANAGER = 'models.QuerySet["Order$"]', 'models.Manager["Order$"]'


class Wiring(NamedTuple):
    objects: str
    query_set: str = QUERY_SET
    """The bases of the query set, if there is one."""
    manager: str = ""
    """The bases of the manager, if there is one."""
    in_query_set: Part = Part()
    in_manager: Part = Part()
    copies_methods: bool = True
    """Whether the manager has the methods of the query set."""


_DERIVED = "models.Manager.from_queryset(Order$QuerySet)"
_MAKING = """
def get_queryset(self) -> ROWS:
    return Order$QuerySet(self.model, using=self._db)
"""
_FILTERING = Part(
    "def get_queryset(self) -> ROWS:\n    return super().get_queryset().filter(is_gone=False)"
)


def _base(header):
    method = "def newest$(self) -> typing.Any:\n        return self.order_by('-id').first()"
    return Part(calls=("rows.newest$()",), above=f"class {header}:\n    {method}")


WIRINGS = {
    "as_manager": Wiring("Order$QuerySet.as_manager()"),
    "from_queryset": Wiring(f"{_DERIVED}()"),
    "from_queryset in a variable": Wiring(
        "Derived$Manager()", in_query_set=Part(below=f"Derived$Manager = {_DERIVED}")
    ),
    "from_queryset as a base": Wiring("Order$Manager()", manager=_DERIVED),
    "from_queryset of a manager": Wiring(
        "Order$Manager.from_queryset(Order$QuerySet)()", manager=MANAGER
    ),
    "from_queryset, filtering": Wiring("Order$Manager()", manager=_DERIVED, in_manager=_FILTERING),
    "get_queryset with forwarders": Wiring(
        "Order$Manager()",
        manager=MANAGER,
        in_manager=FORWARDERS._replace(code=_MAKING + dedent(FORWARDERS.code)),
        copies_methods=False,
    ),
    "get_queryset alone": Wiring(
        "Order$Manager()", manager=MANAGER, in_manager=Part(_MAKING), copies_methods=False
    ),
    "manager alone": Wiring("Order$Manager()", query_set="", manager=MANAGER),
    "manager alone, filtering": Wiring(
        "Order$Manager()", query_set="", manager=MANAGER, in_manager=_FILTERING
    ),
    "own base of the query set": Wiring(
        "Order$QuerySet.as_manager()",
        query_set="Base$QuerySet",
        in_query_set=_base("Base$QuerySet(models.QuerySet)"),
    ),
    "mixin of the query set": Wiring(
        "Order$QuerySet.as_manager()",
        query_set=f"Mixin$, {QUERY_SET}",
        in_query_set=_base("Mixin$"),
    ),
    "own base of the manager": Wiring(
        "Order$Manager()",
        query_set="",
        manager="Base$Manager",
        in_manager=_base("Base$Manager(models.Manager)"),
    ),
}

FIELDS = """
cents = models.IntegerField(default=0)
is_paid = models.BooleanField(default=False)
is_gone = models.BooleanField(default=False)
placed = models.DateTimeField(null=True)
"""
RELATIONS = """
customer = models.ForeignKey(Customer$, models.CASCADE, null=True, related_name="orders")
tags = models.ManyToManyField(Tag$, related_name="orders")
"""

KIN = {
    "proxy model": Part(
        after_model="class Rush$(Order$):\n    class Meta:\n        proxy = True",
        managers=("Rush$.objects",),
    ),
    "child model": Part(
        after_model="class Gift$(Order$):\n    wish = models.TextField(default='')",
        managers=("Gift$.objects",),
    ),
    "child with a field of the name": Part(
        after_model="class Loan$(Order$):\n    paid$ = models.IntegerField(default=0)",
        probes=("Loan$.objects.first().paid$",),
        managers=("Loan$.objects",),
    ),
    "proxy with a method of the name": Part(
        after_model="""
        class Bill$(Order$):
            class Meta:
                proxy = True
            def paid$(self) -> bool:
                return self.is_paid
        """,
        probes=("Bill$.objects.first().paid$()",),
        managers=("Bill$.objects",),
    ),
    "one class for two models": Part(
        after_model="class Refund$(models.Model):\n    FIELDS\n    OBJECTS",
        managers=("Refund$.objects",),
    ),
    "second manager, plain": Part(
        in_model="plain = models.Manager()", probes=("Order$.plain.all()",)
    ),
    "second manager, with its own method": Part(
        below="""
        class Gone$Manager(models.Manager["Order$"]):
            def get_queryset(self) -> typing.Any:
                return super().get_queryset().filter(is_gone=True)
            def revive$(self) -> int:
                return self.update(is_gone=False)
        """,
        in_model="gone = Gone$Manager()",
        probes=("Order$.gone.revive$()", "customer().orders(manager='gone').revive$()"),
    ),
    "second manager, with the same name": Part(
        below="""
        class Audit$Manager(models.Manager["Order$"]):
            def paid$(self) -> typing.Any:
                return self.filter(is_paid=True, cents__gt=150)
        """,
        in_model="audit = Audit$Manager()",
        probes=("Order$.audit.paid$()",),
    ),
    "base manager": Part(
        in_meta='base_manager_name = "objects"', managers=("Order$._base_manager",)
    ),
    "question to the model": Part(test='return hasattr(Order$(), "paid$")'),
}

ABSTRACT = Part(
    after_model="class Quote$(Priced$):\n    class Meta:\n        ordering = ['id']",
    managers=("Quote$.objects",),
)
"""For an app whose fields and manager are in the abstract model `Priced$`."""

IN_MIGRATIONS = Part("use_in_migrations = True")
DATA_MIGRATION = """\
from django.db import migrations
def forwards(apps, schema_editor):
    orders = apps.get_model("shop$", "Order$").objects.db_manager(schema_editor.connection.alias)
    orders.create(cents=8, is_paid=True)
    RECEIVER.paid$().update(cents=9)
class Migration(migrations.Migration):
    dependencies = [("shop$", "0001_initial")]
    operations = [migrations.RunPython(forwards)]
"""

MANAGERS = (
    *("Order$.objects", "Order$.objects.db_manager('other')", "customer().orders", "tag().orders"),
    *("customer('other').orders", "customer(prefetch='orders').orders"),
)
QUERY_SETS = (
    *("Order$.objects.filter(cents__lt=400)", "Order$.objects.using('other')"),
    *("Order$.objects.none()", "fetched(Order$.objects.all())", "Order$.objects.values('cents')"),
    *("tag().orders.all()", "tag(prefetch='orders').orders.all()"),
)
PROBES = (
    *("Order$.objects.all()", "customer().orders.all()", "customer().delete()"),
    "[manager.name for manager in Order$._meta.managers]",
    "Order$._default_manager.name, Order$._base_manager.name",
    "[field.name for field in Order$._meta.get_fields()]",
    "Order$._base_manager.all()",
    "Order$.objects.first().delete()",
)
QUERY_SET_PROBES = (
    "pickle.loads(pickle.dumps(Order$.objects.all())).paid$()",
    "copy.deepcopy(Order$.objects.all()).paid$()",
    "customer(prefetch=Prefetch('orders', Order$.objects.all().paid$())).orders.all().over$()",
    "Customer$.objects.filter(orders__in=Order$.objects.all().paid$()).count()",
)
