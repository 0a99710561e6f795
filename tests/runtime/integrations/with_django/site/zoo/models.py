"""A model for each library, with the recipe of docs/django.md."""

from typing import Self, TypeVar

from django.conf import settings
from django.db import models
from model_utils.managers import (
    InheritanceManager,
    InheritanceQuerySet,
    QueryManager,
    SoftDeletableManager,
    SoftDeletableQuerySet,
)
from model_utils.models import SoftDeletableModel
from mptt.models import MPTTModel
from mptt.querysets import TreeQuerySet
from polymorphic.managers import PolymorphicManager
from polymorphic.models import PolymorphicModel
from polymorphic.query import PolymorphicQuerySet
from safedelete.managers import SafeDeleteAllManager, SafeDeleteManager
from safedelete.models import SafeDeleteModel
from safedelete.queryset import SafeDeleteQueryset

from swarm_types import Group, groupmethod
from swarm_types.django import SwarmQuerySet

M = TypeVar("M", bound=models.Model, covariant=True)
P = TypeVar("P", bound=PolymorphicModel, covariant=True)


class Keeper(models.Model):
    crates = models.ManyToManyField("Crate")
    animals = models.ManyToManyField("Animal")
    places = models.ManyToManyField("Place")
    bales = models.ManyToManyField("Bale")
    branches = models.ManyToManyField("Branch")
    tools = models.ManyToManyField("Tool")


class Owner(models.Model): ...


class Weighed(models.Model):
    kg = models.IntegerField(default=0)
    owner = models.ForeignKey(Owner, models.CASCADE, null=True)

    class Meta:
        abstract = True

    @groupmethod
    def heavy(cls, rows: SwarmQuerySet[Self]) -> SwarmQuerySet[Self]:
        return rows.filter(kg__gt=1)

    @groupmethod
    def weights(cls, rows: Group[Self]) -> list[int]:
        return sorted(row.kg for row in rows)


class CrateRows(SwarmQuerySet[M], SafeDeleteQueryset): ...


class CrateManager(SafeDeleteManager):
    _queryset_class = CrateRows


class Crate(Weighed, SafeDeleteModel):
    objects = SafeDeleteManager.from_queryset(CrateRows)()
    all_objects = SafeDeleteAllManager.from_queryset(CrateRows)()
    made = CrateRows.as_manager()
    named = CrateManager()
    passed = SafeDeleteManager(CrateRows)


class AnimalRows(SwarmQuerySet[P], PolymorphicQuerySet[P, P]): ...


class AnimalManager(PolymorphicManager[P]):
    queryset_class = AnimalRows  # type: ignore[assignment]


class LibraryFirst(PolymorphicQuerySet[P], SwarmQuerySet): ...


class Animal(PolymorphicModel, Weighed):
    objects = PolymorphicManager.from_queryset(AnimalRows)()
    made = AnimalRows.as_manager()
    named = AnimalManager()
    swapped = PolymorphicManager.from_queryset(LibraryFirst)()


class Dog(Animal):
    @groupmethod
    def weights(cls, rows: Group[Self]) -> list[int]:
        return [-kg for kg in super().weights(rows)]


class PlaceRows(SwarmQuerySet[M], InheritanceQuerySet[M]): ...  # type: ignore[misc]


class PlaceManager(InheritanceManager[M]):
    _queryset_class = PlaceRows  # type: ignore[assignment]


class Place(Weighed):
    objects = InheritanceManager.from_queryset(PlaceRows)()
    made = PlaceRows.as_manager()
    named = PlaceManager()


class Pond(Place): ...


class BaleRows(SwarmQuerySet[M], SoftDeletableQuerySet[M]): ...


class Bale(Weighed, SoftDeletableModel):
    available_objects = SoftDeletableManager.from_queryset(BaleRows)()
    light = QueryManager.from_queryset(BaleRows)(kg__lt=3)


class BranchRows(SwarmQuerySet[M], TreeQuerySet): ...


class Branch(MPTTModel, Weighed):
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="children")

    objects = BranchRows.as_manager()  # type: ignore[assignment]


class ToolRows(SwarmQuerySet[M]): ...


ToolManager = models.Manager.from_queryset(ToolRows)


class Migrated(ToolManager["Tool"]):
    use_in_migrations = True

    def heavy(self) -> SwarmQuerySet["Tool"]:
        return super().heavy().exclude(kg=2)


class StrictRows(SwarmQuerySet["Tool"]):
    def heavy(self) -> SwarmQuerySet["Tool"]:
        return super().heavy().exclude(kg=2)


class Overriding(models.Manager["Tool"]):
    def get_queryset(self) -> ToolRows["Tool"]:
        return ToolRows(self.model, using=self._db)


class Tool(Weighed):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True)

    objects = ToolRows.as_manager()
    made = ToolManager()
    migrated = Migrated()
    overriding = Overriding()
    strict = StrictRows.as_manager()
