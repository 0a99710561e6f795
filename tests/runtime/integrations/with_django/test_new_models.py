"""A model is refused if its swarms would run Django's method, or drop a library's."""

from contextlib import contextmanager
from functools import partial

import pytest
from django.contrib.contenttypes.fields import GenericForeignKey, GenericRelation
from django.contrib.contenttypes.models import ContentType
from django.db import connection, models
from django.test.utils import isolate_apps
from polymorphic.managers import PolymorphicManager
from safedelete.managers import SafeDeleteManager
from safedelete.models import SafeDeleteModel
from safedelete.queryset import SafeDeleteQueryset
from shop.models import Customer, Order, Tag

from swarm_types import SwarmList, extend, group
from swarm_types.django import SwarmManager, SwarmQuerySet


@pytest.fixture(autouse=True)
def own_registry():
    with isolate_apps("shop"):
        yield


def model(name="Note", *bases, meta=(), **body):
    meta = type("Meta", (), {"app_label": "shop", **dict(meta)})
    return type(name, bases or (models.Model,), {"__module__": __name__, "Meta": meta, **body})


def method(name):
    return group(name=name)(classmethod(lambda cls, rows: f"{len(rows)} {cls.__name__}"))


def refusal(make):
    with pytest.raises(TypeError) as caught:
        make()
    return str(caught.value)


def hidden(name, label="Note.ours", cls="Note"):
    return (
        f"group method '{name}' of {cls} ({label}) is hidden by the '{name}' of Django's query "
        f"sets or managers: give it another name, or override '{name}' in a subclass of "
        "SwarmQuerySet"
    )


class Rows(SwarmQuerySet): ...


@pytest.mark.parametrize(
    "manager", [SwarmManager, Rows.as_manager, models.Manager.from_queryset(Rows)]
)
@pytest.mark.parametrize("name", ["delete", "update", "model", "get_queryset", "name", "remove"])
def test_a_name_of_django_is_refused(manager, name):
    assert refusal(lambda: model(objects=manager(), ours=method(name))) == hidden(name)


def test_every_public_name_of_a_related_manager_is_refused(tables):
    key = GenericForeignKey()
    fields = {"content_type": models.ForeignKey(ContentType, models.CASCADE)}
    remark = model("Remark", object_id=models.IntegerField(), content_object=key, **fields)
    post = model("Post", remarks=GenericRelation(remark))
    managers = Customer(pk=1).orders, Order(pk=1).tags, post(pk=1).remarks
    names = {name for manager in managers for name in dir(manager) if not name.startswith("_")}
    names -= {*dir(SwarmList[Order]()), *dir(SwarmList[Tag]())} - {*dir(list), *dir(set)}
    assert {"add", "through", "content_type", "filter"} <= names
    for name in names:
        make = partial(model, objects=SwarmManager(), ours=method(name))
        assert refusal(make) == hidden(name)


def test_an_inherited_method_or_manager_is_refused_where_the_two_meet():
    mixin = type("Soft", (), {"ours": method("delete")})
    expected = hidden("delete", "Soft.ours")
    assert refusal(lambda: model("Note", mixin, models.Model, objects=SwarmManager())) == expected
    base = model("Base", objects=SwarmManager())
    proxy = {"meta": {"proxy": True}, "ours": method("delete")}
    assert refusal(lambda: model("Note", base, **proxy)) == hidden("delete")


def test_a_model_without_swarms_may_have_the_name_until_one_is_made():
    note = model(ours=method("delete"))
    assert note.ours([]) == "0 Note"
    assert refusal(lambda: SwarmQuerySet(note)) == hidden("delete")


def test_an_extension_is_refused_at_the_next_query_set():
    note = model(objects=SwarmManager())

    def ours(notes): ...

    extend(note, name="delete")(ours)
    assert refusal(note.objects.all) == hidden("delete", f"{__name__}.{ours.__qualname__}")


def test_a_manager_withholds_a_name_that_its_own_query_set_hides():
    class Notes(SwarmQuerySet):
        def purge(self): ...

        purge.queryset_only = True

    note = model(objects=Notes.as_manager(), ours=method("purge"))
    with pytest.raises(AttributeError, match="as the query set has its own attribute of that name"):
        note.objects.purge()


class SoftRows(SwarmQuerySet, SafeDeleteQueryset): ...


class SoftManager(SwarmManager, SafeDeleteManager): ...


@contextmanager
def table(cls):
    with connection.schema_editor() as editor:
        editor.create_model(cls)
    yield
    with connection.schema_editor() as editor:
        editor.delete_model(cls)


class Swapped(SafeDeleteQueryset, SwarmQuerySet): ...


@pytest.mark.parametrize(
    "manager",
    [
        SoftRows.as_manager,
        Swapped.as_manager,
        SoftManager.from_queryset(SoftRows),
        SafeDeleteManager.from_queryset(Swapped),
    ],
)
def test_a_manager_keeps_the_behaviour_of_a_library(manager):
    crate = model("Crate", SafeDeleteModel, objects=manager(), ours=method("label"))
    with table(crate):
        crate.objects.create()
        crate.objects.filter(pk=crate.objects.create().pk).delete()
        assert (crate.objects.label(), crate.objects.all().label()) == ("1 Crate", "1 Crate")
        assert crate.objects.all_with_deleted().label() == "2 Crate"


def test_as_manager_is_written_into_a_migration_as_before():
    assert SoftRows.as_manager().deconstruct()[:3] == (True, None, f"{__name__}.SoftRows")


def test_a_manager_that_would_drop_the_query_set_of_a_library_is_refused():
    assert refusal(lambda: model("Crate", SafeDeleteModel, objects=SoftManager())) == (
        "SoftManager makes a SwarmQuerySet in place of the SafeDeleteQueryset of "
        "SafeDeleteManager: write class Rows(SwarmQuerySet, SafeDeleteQueryset), and use "
        "SoftManager.from_queryset(Rows)()"
    )


def test_so_is_one_whose_library_names_its_query_set_in_another_way():
    both = type("Both", (SwarmManager, PolymorphicManager), {})
    assert refusal(lambda: model(objects=both())) == (
        "Both makes a SwarmQuerySet in place of the PolymorphicQuerySet of PolymorphicManager: "
        "write class Rows(SwarmQuerySet, PolymorphicQuerySet), and use Both.from_queryset(Rows)()"
    )


def test_an_extension_reaches_the_managers_of_a_model_that_had_no_group_method():
    class Notes(models.Manager):
        def get_queryset(self):
            return Rows(self.model)

        def shouted(self):
            return super().model_name().upper()

    note = model(objects=Notes())
    memo = model("Memo", note, meta={"proxy": True})
    assert Notes.__bases__ == (models.Manager,)

    @extend(note)
    def model_name(notes):
        return notes.model.__name__

    assert (note.objects.model_name(), memo.objects.shouted()) == ("Note", "MEMO")


def test_a_manager_may_be_added_to_a_complete_model():
    note = model(ours=method("label"))
    note.add_to_class("late", Rows.as_manager())
    with table(note):
        assert note.late.label() == "0 Note"


def test_an_attribute_of_a_manager_wins_wherever_it_comes_from():
    class Mixin:
        def label(self):
            return "mixed in"

    class Late(SwarmManager, Mixin): ...

    class Proxying(SwarmManager):
        def __getattr__(self, name):
            if name != "paid":
                raise AttributeError(name)
            return "proxied"

    note = model(late=Late(), proxying=Proxying(), ours=method("label"))
    assert (note.late.label(), note.proxying.paid) == ("mixed in", "proxied")


def test_the_error_of_a_group_property_reaches_the_caller():
    broken = group(property=True)(classmethod(lambda cls, rows: cls.typo))
    with pytest.raises(AttributeError, match=r"^type object 'Note' has no attribute 'typo'$"):
        _ = model(objects=SwarmManager(), broken=broken).objects.broken


def test_a_class_decorator_may_add_the_first_group_method():
    note = model(objects=models.Manager.from_queryset(Rows)())
    note.ours = group(name="model_name")(classmethod(lambda cls, rows: cls.__name__))
    assert (note.objects.model_name(), "model_name" in dir(type(note.objects))) == ("Note", False)
