import warnings
from typing import Any, Self, TypeVar

from django.db import models
from django.db.models import Count, Sum

from swarm_types import Chainable, Group, group, groupmethod
from swarm_types.django import SwarmManager, SwarmQuerySet

M = TypeVar("M", bound=models.Model, covariant=True)
Row = TypeVar("Row")


class Named(models.Model):
    name = models.CharField(max_length=20)

    objects = SwarmManager()

    class Meta:
        abstract = True

    @group
    @classmethod
    def names(cls, rows: SwarmQuerySet[Self]) -> list[str]:
        return sorted(row.name for row in rows)


class Customer(Named): ...


class Tag(Named):
    @group
    @classmethod
    def names(cls, rows: Group[Self]) -> list[str]:
        return sorted(f"#{row.name}" for row in rows)


class Order(Chainable, models.Model):
    customer = models.ForeignKey(Customer, models.CASCADE, related_name="orders")
    tags = models.ManyToManyField(Tag, related_name="orders")
    cents = models.IntegerField()
    is_paid = models.BooleanField(default=False)

    objects = SwarmManager()

    @group
    @classmethod
    def paid(cls, orders: SwarmQuerySet[Self]) -> SwarmQuerySet[Self]:
        """Keep the orders that are paid."""
        return orders.filter(is_paid=True)

    @group
    @classmethod
    def tagged(cls, orders: SwarmQuerySet[Self], least: int = 1) -> SwarmQuerySet[Self]:
        return orders.annotate(tag_count=Count("tags")).filter(tag_count__gte=least)

    @groupmethod
    def large(cls, orders: SwarmQuerySet[Self, Row]) -> SwarmQuerySet[Self, Row]:
        return orders.filter(cents__gt=10)

    @groupmethod
    def with_total(cls, orders: SwarmQuerySet[Self, Any]) -> SwarmQuerySet[Self, Any]:
        return orders.annotate(total=Sum("cents"))

    @group(name="cents", property=True)
    @classmethod
    def total_cents(cls, orders: SwarmQuerySet[Self]) -> int:
        return orders.aggregate(total=Sum("cents"))["total"] or 0

    @group
    @classmethod
    def label(cls, orders: Group[Self]) -> str:
        return f"{len(orders)} {cls.__name__}"

    @group
    @classmethod
    async def largest(cls, orders: SwarmQuerySet[Self]) -> int:
        return max([order.cents async for order in orders])

    @group
    @classmethod
    def settle(cls, orders: SwarmQuerySet[Self]) -> int:
        return orders.update(is_paid=True)

    settle.alters_data = True  # type: ignore[attr-defined]

    @group
    @classmethod
    def purge(cls, orders: Group[Self]) -> None:
        for order in orders:
            order.delete()

    purge.queryset_only = True  # type: ignore[attr-defined]

    @group
    @classmethod
    def _hidden(cls, orders: Group[Self]) -> str:
        return "hidden"

    @group
    @classmethod
    def _shown(cls, orders: Group[Self]) -> str:
        return "shown"

    _shown.queryset_only = False  # type: ignore[attr-defined]

    @group
    @classmethod
    def outdated(cls, orders: Group[Self]) -> None:
        warnings.warn("outdated", stacklevel=2)


class Rush(Order):
    class Meta:
        proxy = True

    @group
    @classmethod
    def label(cls, orders: Group[Self]) -> str:
        return f"{super().label(orders)}!"

    @group
    @classmethod
    def settle(cls, orders: SwarmQuerySet[Self]) -> int:
        return super().settle(orders)

    @classmethod
    def purge(cls, orders: Group[Self]) -> None: ...


class Gift(Order):
    note = models.TextField()

    @classmethod
    def label(cls, orders: Group[Self]) -> str:
        return f"{len(orders)} wrapped"


class NamedQuerySet(SwarmQuerySet[M]):
    def newest(self) -> Self:
        return self.order_by("-pk")


class ShelfQuerySet(SwarmQuerySet["Shelf"]):
    def shouted(self) -> list[str]:
        return [name.upper() for name in self.names()]


class NamedOnly(SwarmManager[M]):
    def get_queryset(self) -> SwarmQuerySet[M]:
        return super().get_queryset().exclude(name="")


class ShelfManager(SwarmManager["Shelf"]):
    def get_queryset(self) -> ShelfQuerySet:
        return ShelfQuerySet(self.model, using=self._db)

    def first_name(self) -> str:
        return super().names()[0]


class Shelf(Named):
    owner = models.ForeignKey(Customer, models.CASCADE, related_name="shelves")

    sorted = NamedQuerySet.as_manager()
    made = SwarmManager.from_queryset(ShelfQuerySet)()
    named = NamedOnly()
    own = ShelfManager()
