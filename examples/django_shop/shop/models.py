"""Orders, with no class for their query set or their manager."""

from typing import Any, Self

from django.db import models
from django.db.models import Sum

from swarm_types import Group, group, groupmethod
from swarm_types.django import SwarmManager, SwarmQuerySet


class Customer(models.Model):
    name = models.CharField(max_length=40)


class Order(models.Model):
    customer = models.ForeignKey(Customer, models.CASCADE, related_name="orders")
    cents = models.IntegerField()
    is_paid = models.BooleanField(default=False)

    objects = SwarmManager()

    @groupmethod
    def paid(cls, orders: SwarmQuerySet[Self]) -> SwarmQuerySet[Self]:
        return orders.filter(is_paid=True)

    @groupmethod
    def with_total(cls, orders: SwarmQuerySet[Self, Any]) -> SwarmQuerySet[Self, Any]:
        return orders.annotate(total=Sum("cents"))

    @group(name="cents", property=True)
    @classmethod
    def total_cents(cls, orders: SwarmQuerySet[Self]) -> int:
        return orders.aggregate(total=Sum("cents"))["total"] or 0

    @groupmethod
    def summary(cls, orders: Group[Self]) -> str:
        return f"{len(orders)} orders"


class RushOrder(Order):
    class Meta:
        proxy = True

    @groupmethod
    def summary(cls, orders: Group[Self]) -> str:
        return f"{super().summary(orders)}, to go today"
