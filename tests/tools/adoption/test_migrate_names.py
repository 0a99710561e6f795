"""A moved method keeps its name, unless an element has that name or code may ask one for it."""

import pytest

SHOAL = """\
class Shoal(list[Fish]):
    def {name}(self):
        return len(self)
"""
FISH = "class Fish: ...\n"
TAKEN = {
    "the element has it": "class Fish:\n    total = 0\n",
    "its instances have it": "class Fish:\n    def __init__(self) -> None: self.total = 0\n",
    "a base has it": "class Animal:\n    total = 0\nclass Fish(Animal): ...\n",
    "an heir has it": f"{FISH}class Cod(Fish):\n    total = 0\n",
    "__getattr__ may give it": "class Fish:\n    def __getattr__(self, name): ...\n",
    "an unknown base may have it": "from missing import Base\nclass Fish(Base): ...\n",
    "an heir has an unknown base": f"from missing import Base\n{FISH}class Cod(Fish, Base): ...\n",
    "hasattr asks for it": f"{FISH}def ask(one): return hasattr(one, 'total')\n",
    "a string names it": f"{FISH}COLUMNS = ['total']\n",
    "a format field names it": f"{FISH}ROW = '{{fish.total}} g'\n",
    "code expects to miss it": f"{FISH}def ask(one):\n"
    "    try: return one.total\n    except AttributeError: return 0\n",
    "a serializer has such a field": f"{FISH}class Row:\n    total = Field(required=False)\n",
    "code assigns it": f"{FISH}def mark(one): one.total = 0\n",
    "an annotation of the element reads it": "class total: ...\nclass Fish:\n    sum: total\n",
    "the element probes itself": "class Fish:\n    def has(self, key): hasattr(self, key)\n",
}
MODEL = """
    from django.db import models

    class Orders(models.QuerySet):
        def {name}(self):
            return self.filter(pk=1)

    class Order(models.Model):
        objects = Orders.as_manager()

    class Receipt(models.Model): ...

    Order.objects.annotate(margin=1)
    owner = models.ForeignKey(Order, related_name="%(class)s_notes")
"""


def new_name(folder, above, name="total"):
    (line,) = folder.migrate({"sea.py": above + SHOAL.format(name=name)})
    return line.partition(f": moved Shoal.{name} to Fish.")[2]


@pytest.mark.parametrize("above", TAKEN.values(), ids=TAKEN)
def test_def_gets_another_name_where_the_old_one_is_not_free(folder, above):
    assert new_name(folder, above) == "total_all"


@pytest.mark.parametrize(
    "above",
    [
        FISH,
        f"{FISH}# Both 'total' and hasattr(fish, 'total') are only a comment.\n",
        f"{FISH}class Boat:\n    total = 0\n",
        f"{FISH}total = 'the total of all'\n",
    ],
    ids=["alone", "comment", "another class", "variable and prose"],
)
def test_def_keeps_a_name_that_no_element_is_asked_for(folder, above):
    assert new_name(folder, above) == "total"


def test_name_that_libraries_ask_any_object_for_is_not_given_to_the_element(folder):
    assert new_name(folder, FISH, "close") == "close_all"


def test_name_that_the_metaclass_has_is_not_hidden(folder):
    above = "from abc import ABC\nclass Fish(ABC): ...\n"
    assert new_name(folder, above, "register") == "register_all"


def test_element_that_is_a_swarm_keeps_the_group_methods_of_its_own_elements(folder):
    above = (
        "from swarm_types import SwarmList, groupmethod\n"
        "class Fin:\n    @groupmethod\n    def total(cls, fins): ...\n"
        "class Fish(SwarmList[Fin]): ...\n"
    )
    assert new_name(folder, above) == "total_all"


def test_second_choice_gives_way_too(folder):
    assert new_name(folder, "class Fish:\n    total = total_all = 0\n") == "total_of_group"


@pytest.mark.parametrize(
    "name",
    ["clean", "line_set", "get_state_display", "receipt", "natural_key", "margin", "bill_notes"],
)
def test_model_does_not_gain_a_name_that_django_may_give_it_or_ask_it_for(folder, name):
    folder.hide_django()
    report = folder.migrate({"shop.py": MODEL.format(name=name)})
    assert report[1:] == [f"shop.py:4: moved Orders.{name} to Order.{name}_all"]


def test_methods_and_properties_take_the_shortest_form_for_their_names(folder):
    before = """
        class Fish:
            weight = total = 1


        class Shoal(list[Fish]):
            def size(self):
                return len(self)

            def total(self):
                return sum(fish.total for fish in self)

            @property
            def is_empty(self):
                return len(self) == 0

            @property
            def weight(self):
                return sum(fish.weight for fish in self)
    """
    after = """
        from swarm_types import Swarm, group, groupmethod, groupproperty


        class Fish:
            weight = total = 1

            @groupmethod
            def size(cls, items):
                return len(items)

            @group(name="total")
            @classmethod
            def total_all(cls, items):
                return sum(fish.total for fish in items)

            @groupproperty
            def is_empty(cls, items):
                return len(items) == 0

            @group(name="weight", property=True)
            @classmethod
            def weight_all(cls, items):
                return sum(fish.weight for fish in items)


        class Shoal(list[Fish], Swarm[Fish]):
            pass
    """
    folder.migrate({"sea.py": before})
    assert folder.read() == folder.texts({"sea.py": after})
