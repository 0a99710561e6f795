"""A Django `QuerySet` as a swarm: the database is asked only when elements are."""

import pickle

import pytest
from django.db import connection, models
from django.template import Context, Engine
from django.test.utils import CaptureQueriesContext

from swarm_types import Swarm, SwarmList, each, element_type, group, menu


class SwarmQuerySet(models.QuerySet, Swarm["Fish"]):
    def __element_type__(self):
        return self.model


class Fish(models.Model):
    weight = models.IntegerField()
    objects = models.Manager()
    swarms = SwarmQuerySet.as_manager()

    class Meta:
        app_label = "sea"
        ordering = ("weight",)

    def grams(self):
        return self.weight * 1000

    @group(property=True)
    @classmethod
    def total_weight(cls, school):
        return sum(fish.weight for fish in school)

    @group
    @classmethod
    def purge(cls, school):
        for fish in school:
            fish.delete()

    purge.alters_data = True

    @group
    @classmethod
    def species(cls, school):
        return cls.__name__


class Herring(Fish):
    class Meta:
        app_label = "sea"
        proxy = True


@pytest.fixture
def queries():
    with connection.schema_editor() as editor:
        editor.create_model(Fish)
    Fish.objects.bulk_create(Fish(weight=weight) for weight in (1, 2, 3))
    with CaptureQueriesContext(connection) as captured:
        yield captured
    with connection.schema_editor() as editor:
        editor.delete_model(Fish)


def test_view_runs_no_query_until_a_method_reads_the_elements(queries):
    school = Swarm[Fish](Fish.objects.filter(weight__gt=1))
    grams = each(school).grams
    assert (element_type(school), school.species(), "species" in dir(school)) == (
        Fish,
        "Fish",
        True,
    )
    assert len(queries) == 0
    Fish.objects.create(weight=4)
    assert (school.total_weight, grams(), len(school)) == (9, [2000, 3000, 4000], 3)
    assert len(queries) == 2


def test_view_answers_in_though_a_query_set_has_no_contains(queries):
    one, two, _ = Fish.objects.all()
    school = Swarm[Fish](Fish.objects.filter(weight=1))
    assert (one in school, two in school) == (True, False)


def test_template_and_menu_see_the_group_methods(queries):
    school = Swarm[Fish](Fish.objects.all())
    template = Engine().from_string(
        "{{ school.total_weight }} {{ school.species }} {{ school|length }}"
    )
    assert template.render(Context({"school": school})) == "6 Fish 3"
    assert {"grams", "save", "total_weight"} <= {item.name for item in menu(school)}
    assert len(queries) == 1


class School(SwarmList[Fish]): ...


@pytest.mark.parametrize("make", [Swarm[Fish], SwarmList[Fish], School, lambda rows: rows])
def test_template_does_not_call_a_method_that_alters_data(queries, make):
    school = make(Fish.swarms.all())
    template = Engine(string_if_invalid="refused").from_string("{{ school.purge }}")
    assert [template.render(Context({"school": school})) for _ in range(2)] == ["refused"] * 2
    assert Fish.objects.count() == 3
    school.purge()
    assert Fish.objects.count() == 0


def test_query_set_class_may_itself_be_a_swarm_of_its_model(queries):
    school = Herring.swarms.filter(weight__gt=1).order_by("-weight")[:1]
    assert (school.species(), len(queries)) == ("Herring", 0)
    assert (school.total_weight, len(queries)) == (3, 1)
    assert Fish.swarms.none().species() == "Fish"


def test_view_of_a_query_set_can_be_cached(queries, monkeypatch):
    # Django finds a pickled model through the application that it belongs to.
    monkeypatch.setattr("django.apps.apps.get_model", lambda *label: Fish)
    data = pickle.dumps(Swarm[Fish](Fish.objects.all()))
    assert (pickle.loads(data).total_weight, len(queries)) == (6, 1)
