"""The managers of Django and of four libraries, made from a `SwarmQuerySet`, in `site/zoo/`."""

import io
import pickle
import sys
from operator import attrgetter
from types import SimpleNamespace

import pytest
from django.core.management import call_command
from django.db import models
from django.db.migrations.state import ModelState
from django.test import override_settings
from django.test.utils import isolate_apps
from mptt.managers import TreeManager
from mptt.models import MPTTModel
from zoo import models as zoo


@pytest.fixture
def stock(database):
    """Each model has rows of 1, 2 and 3 kg, which have one owner and one keeper."""
    owner, keeper = zoo.Owner.objects.create(), zoo.Keeper.objects.create()
    kept = {
        zoo.Crate: keeper.crates,
        zoo.Animal: keeper.animals,
        zoo.Place: keeper.places,
        zoo.Bale: keeper.bales,
        zoo.Branch: keeper.branches,
        zoo.Tool: keeper.tools,
    }
    for model, relation in kept.items():
        relation.set([model._default_manager.create(kg=kg, owner=owner) for kg in (1, 2, 3)])
    return SimpleNamespace(**vars(zoo), owner=owner, keeper=keeper)


MANAGERS = [
    *("Crate.objects", "Crate.all_objects", "Crate.made", "Crate.named", "Crate.passed"),
    *("Animal.objects", "Animal.made", "Animal.named", "Animal.swapped"),
    *("Place.objects", "Place.made", "Place.named", "Bale.available_objects"),
    *("Branch.objects", "Tool.objects", "Tool.made", "Tool.overriding"),
    *(f"owner.{name}_set" for name in ("crate", "animal", "place", "bale", "branch", "tool")),
    *(f"keeper.{name}" for name in ("crates", "animals", "places", "bales", "branches", "tools")),
]


def test_every_manager_offers_the_group_methods(stock):
    for name in MANAGERS:
        manager = attrgetter(name)(stock)
        assert (name, manager.weights(), manager.heavy().weights()) == (name, [1, 2, 3], [2, 3])
        assert pickle.loads(pickle.dumps(manager.heavy())).filter(kg=2).weights() == [2]
        assert ("heavy" in dir(manager), "paid" in dir(manager)) == (True, False)
        assert not hasattr(manager, "paid")


def test_safedelete_hides_the_deleted_rows(stock):
    zoo.Crate.objects.heavy().filter(kg=2).delete()
    for manager in zoo.Crate.objects, zoo.Crate.made, zoo.Crate.named, zoo.Crate.passed:
        assert (manager.weights(), manager.deleted_only().weights()) == ([1, 3], [2])
    assert stock.owner.crate_set.weights() == stock.keeper.crates.weights() == [1, 3]
    assert zoo.Crate.all_objects.weights() == [1, 2, 3]


def test_polymorphic_gives_the_real_classes(stock):
    zoo.Dog.objects.create(kg=4, owner=stock.owner)
    for manager in zoo.Animal.objects, zoo.Animal.made, zoo.Animal.named, stock.owner.animal_set:
        assert type(manager.heavy().get(kg=4)) is zoo.Dog
        assert manager.instance_of(zoo.Dog).weights() == [4]
    assert zoo.Dog.objects.heavy().weights() == zoo.Dog.swapped.weights() == [-4]


def test_model_utils_selects_subclasses_and_filters(stock):
    zoo.Pond.objects.create(kg=4)
    assert type(zoo.Place.objects.heavy().select_subclasses().get(kg=4)) is zoo.Pond
    assert type(zoo.Place.objects.select_subclasses().heavy().get(kg=4)) is zoo.Pond
    assert zoo.Bale.light.heavy().delete() == (1, {"zoo.Bale": 1})
    assert (stock.owner.bale_set.weights(), zoo.Bale.all_objects.count()) == ([1, 3], 3)


def test_mptt_keeps_its_tree(stock):
    root = zoo.Branch.objects.get(kg=1)
    for kg in 5, 4:
        root.children.create(kg=kg)
    zoo.Branch.objects.rebuild()
    root.refresh_from_db()
    assert [branch.kg for branch in zoo.Branch.objects.heavy()] == [5, 4, 2, 3]
    assert root.children.weights() == root.get_descendants().heavy().weights() == [4, 5]


@isolate_apps("zoo")
def test_mptt_takes_its_own_manager_with_from_queryset():
    class Twig(MPTTModel, zoo.Weighed):
        parent = models.ForeignKey("self", models.CASCADE, null=True)
        objects = TreeManager.from_queryset(zoo.BranchRows)()

        class Meta:
            app_label = "zoo"

    assert Twig.objects.heavy().query.order_by == ("tree_id", "lft")


def test_super_reaches_the_group_method_from_a_manager_and_from_a_query_set(stock):
    assert zoo.Tool.migrated.heavy().weights() == [3]
    assert zoo.Tool.strict.heavy().weights() == zoo.Tool.strict.all().heavy().weights() == [3]


def test_a_manager_of_plain_query_sets_says_what_to_write():
    with pytest.raises(AttributeError) as caught:
        zoo.Crate.deleted_objects.heavy()
    assert str(caught.value) == (
        "'SafeDeleteDeletedManager' object has no attribute 'heavy', as its SafeDeleteQueryset is "
        "no swarm: write class Rows(SwarmQuerySet, SafeDeleteQueryset), and make the manager with "
        "from_queryset(Rows)"
    )
    assert "heavy" not in dir(zoo.Crate.deleted_objects)


def test_a_migration_names_the_users_manager_and_then_nothing_changes(
    tables, tmp_path, monkeypatch
):
    (tmp_path / "zoo_migrations").mkdir()
    (tmp_path / "zoo_migrations/__init__.py").touch()
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    output = io.StringIO()
    with override_settings(MIGRATION_MODULES={"zoo": "zoo_migrations"}):
        call_command("makemigrations", "zoo", verbosity=0)
        call_command("makemigrations", "zoo", check=True, stdout=output)
    assert output.getvalue() == "No changes detected in app 'zoo'\n"
    written = (tmp_path / "zoo_migrations/0001_initial.py").read_text()
    assert ("zoo.models.Migrated()" in written, "swarm" in written.lower()) == (True, False)
    assert dict(ModelState.from_model(zoo.Tool).managers)["migrated"] == zoo.Migrated()
