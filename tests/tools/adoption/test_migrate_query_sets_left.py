"""What `migrate` leaves in Django's query sets and managers, and the reason that it gives."""

from textwrap import indent

import pytest

PAID = "def paid(self): return self.filter(is_paid=True)"


def cls(header, *body):
    return f"class {header}:\n" + indent("\n".join(body) or "pass", "    ") + "\n"


def shop(*parts, **others):
    """Return a module whose first part starts on line 2."""
    source = "from django.db import models\n" + "".join(parts)
    return {"shop.py": source} | {f"{name}.py": text for name, text in others.items()}


def order(manager):
    return cls("Order(models.Model)", f"objects = {manager}")


def query_set(*body, then=""):
    return shop(cls("Orders(models.QuerySet)", *body), order("Orders.as_manager()"), then)


def manager(*body, above="", then="", **others):
    return shop(above, cls("Orders(models.Manager)", *body), order("Orders()"), then, **others)


def maker(name):
    return f"def get_queryset(self): return {name}(self.model, using=self._db)"


MIGRATION = cls("Migration", "def forwards(apps): apps.get_model('shop.Order').objects.paid()")
OBSTACLES = [
    (
        query_set(PAID, then="def rows(model): return Orders(model)"),
        'shop.py:6 may use "Orders" for a model that cannot be told',
    ),
    (
        shop(cls("Orders(models.QuerySet)", PAID), cls("Order(models.Model)")),
        'no model in the given paths uses "Orders"',
    ),
    (
        query_set(PAID, then=cls("Bill(models.Model)", "objects = Orders.as_manager()")),
        '"Bill" uses "Orders" too, and is no "Order"',
    ),
    (
        shop(
            cls("Orders(models.QuerySet)", PAID),
            cls("Order(models.Model)"),
            cls("Sale(Order)", "objects = Orders.as_manager()"),
            cls("Rental(Order)", "objects = Orders.as_manager()"),
            cls("Gift(Order)"),
        ),
        '"Gift" would inherit it, and does not use "Orders"',
    ),
    (
        shop(
            "from trees import TreeQuerySet\n",
            cls("Orders(TreeQuerySet)", PAID),
            order("Orders.as_manager()"),
        ),
        '"Orders" shares its instances with TreeQuerySet, whose methods are not known',
    ),
    (
        shop(cls("Orders(models.QuerySet, mixin_for('shop'))", PAID), order("Orders.as_manager()")),
        '"Orders" shares its instances with a computed class, whose methods are not known',
    ),
    (
        manager(PAID, maker("TreeQuerySet"), above="from trees import TreeQuerySet\n"),
        'the query sets of "Orders" are not of a class that can be changed',
    ),
    (
        manager(PAID, then="def ask(rows): return hasattr(rows, 'paid')"),
        'query sets would gain "paid", which shop.py:6 may ask for',
    ),
    (
        manager("use_in_migrations = True", PAID, migration=MIGRATION),
        "a migration may call it at migration.py:2, on a model without it",
    ),
    (
        manager("def paid(self): return super().get_queryset().filter(is_paid=True)"),
        "super().get_queryset() skips the filter of a related manager; "
        "write self.get_queryset() if that is meant",
    ),
    (
        manager("def paid(self): return list(self.all()), self.count()"),
        "it starts several queries, which would then share a cache or a database",
    ),
    (
        manager("def paid(self): return self.update(is_paid=True), self.filter(is_paid=True)"),
        "it starts several queries, which would then share a cache or a database",
    ),
    *(
        (
            manager(
                f"def get_queryset(self): return super().get_queryset().filter(shop={current})",
                "def paid(self, shop):\n    with acting_for(shop): return self.count()",
            ),
            "its get_queryset() would run before its body, and may then give other rows",
        )
        for current in ("SHOP.get()", "current_shop()", "local.shop", "self.shop")
    ),
    (
        manager(
            "use_in_migrations = True",
            PAID,
            repairs="def repair(model): model.objects.paid()",
            migration="from repairs import repair\n"
            + cls("Migration", "steps = RunPython(repair)"),
        ),
        "a migration may call it at repairs.py:1, on a model without it",
    ),
    (
        query_set("def paid(self): return self.filter(key=lambda self: self.key)"),
        'a function inside it has its own "self"',
    ),
]


def reasons(folder, files):
    folder.hide_django()
    return [line.partition(": ")[2] for line in folder.migrate(files)]


@pytest.mark.parametrize(("files", "reason"), OBSTACLES, ids=[reason for _, reason in OBSTACLES])
def test_obstacle_keeps_every_file_as_it_is(folder, files, reason):
    assert [line for line in reasons(folder, files) if ".get_queryset:" not in line] == [
        f"left Orders.paid: {reason}"
    ]
    assert folder.read() == files


def test_each_method_that_stays_in_a_query_set_has_its_reason(folder):
    files = query_set(
        PAID,
        "def delete(self): return self.update(is_gone=True)",
        "def erase(self): return super().delete()",
        "def purge(self): return self.paid().delete()",
        "def wipe(self): return self.filter(pk=1), self.erase()",
        "def label(self): return 'orders'",
        "def late(self): return self.filter(is_late=True)",
        "def get_by_natural_key(self, code): return self.get(code=code)",
        then=cls("Rush(Orders)", "def late(self): return self.none()"),
    )
    assert reasons(folder, files) == [
        "moved Orders.paid to Order.paid",
        'left Orders.delete: it overrides "delete" of Django',
        "left Orders.erase: it calls super()",
        'left Orders.purge: it relies on the override "delete"',
        'left Orders.wipe: it needs "erase", which stays',
        "moved Orders.label to Order.label",
        'left Orders.late: "Rush" overrides it',
        "left Orders.get_by_natural_key: Django calls it on the manager",
    ]


def test_method_of_several_steps_moves_if_its_manager_always_gives_the_same_rows(folder):
    files = manager(
        "def get_queryset(self): return super().get_queryset().filter(models.Q(state=OPEN))",
        "def paid(self):\n    big = self.filter(cents__gt=9)\n    return big | self.filter(pk=1)",
    )
    assert reasons(folder, files)[1:] == ["moved Orders.paid to Order.paid"]


def test_class_with_an_override_stays_plain_if_its_empty_query_set_is_combined(folder):
    files = query_set(
        PAID,
        "def delete(self): return self.update(is_gone=True)",
        then="def purge(others): (Order.objects.none() | others).delete()",
    )
    assert reasons(folder, files)[0] == (
        "left Orders.paid: shop.py:7 may combine query sets, and get other overrides"
    )
    assert folder.read() == files


def test_query_set_whose_methods_all_ignore_the_rows_is_no_finding(folder):
    assert reasons(folder, query_set("def label(self): return self.model.__name__")) == []


def test_each_method_that_stays_in_a_manager_has_its_reason(folder):
    files = manager(
        PAID,
        maker("Sales"),
        "def late(self): return self.filter(is_late=True)",
        "def open(self): return self.create(is_paid=False)",
        "def where(self): return self.using(self._db)",
        "def show(self): print(self)",
        "def label(self): return self.model.__name__",
        "def _big(self): return self.filter(cents__gt=100)",
        "def biggest(self): return self._big().last()",
        above=cls("Sales(models.QuerySet)", "def late(self): return super().all()"),
        then="Order.objects._big()",
    )
    assert reasons(folder, files) == [
        "moved Orders.paid to Order.paid",
        'left Orders.get_queryset: it overrides "get_queryset" of Django',
        "left Orders.late: its query set has a method of that name",
        'left Orders.open: "create" of a related manager also links the row, unlike a query set\'s',
        'left Orders.where: it needs "_db" of the manager',
        "left Orders.show: it needs the manager itself",
        "left Orders.label: it does not query the rows of the manager",
        "left Orders._big: shop.py:16 needs it, and a manager has no private group methods",
        'left Orders.biggest: it needs "_big", which stays',
    ]


def test_method_stays_if_a_class_that_mypy_cannot_relate_has_it_too(folder):
    heir = cls("Rush(Orders.from_queryset(models.QuerySet))", "def late(self): return 0")
    files = manager(PAID, "def late(self): return self.filter(is_late=True)", then=heir)
    assert reasons(folder, files)[1:] == ['left Orders.late: "Rush" has it too']
