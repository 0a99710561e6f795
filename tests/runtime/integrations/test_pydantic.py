"""A swarm as a pydantic field validates and dumps as a list or set, and comes back as a swarm."""

import copy
import pickle
from collections import deque
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Annotated, Generic, Self, TypeVar

import pytest
from pydantic import (
    BaseModel,
    Field,
    RootModel,
    TypeAdapter,
    ValidateAs,
    ValidationError,
    validate_call,
)

from swarm_types import (
    ElementTypeError,
    Swarm,
    SwarmList,
    SwarmSet,
    SwarmTuple,
    element_type,
    group,
)

pytestmark = pytest.mark.filterwarnings("error")

E = TypeVar("E")


class Fish(BaseModel, frozen=True):
    weight: int

    @group
    @classmethod
    def weigh(cls, school):
        return cls.__name__, sum(fish.weight for fish in school)


class Herring(Fish, frozen=True): ...


class School(SwarmList[Fish]):
    def __init__(self, items=(), *, sea="North"):
        super().__init__(items)
        self.sea = sea


class Tank(SwarmList[E]): ...


class Shoal(deque[E], Swarm[E]): ...


class Early(SwarmList["Fish"]):
    @classmethod
    def __element_type__(cls):
        return Fish


class Pond(BaseModel, validate_assignment=True):
    fishes: SwarmList[Fish] = Field(default_factory=SwarmList[Fish])
    spare: SwarmList[Herring] = SwarmList[Herring]()
    seen: Swarm[Fish] | None = None


FIELDS = [
    (SwarmList[Fish], SwarmList, list),
    (SwarmSet[Fish], SwarmSet, set),
    (SwarmTuple[Fish], SwarmTuple, list),
    (Swarm[Fish], SwarmList, list),
    (School, School, list),
    (Tank[Fish], Tank, list),
    (Shoal[Fish], Shoal, list),
    (Early, Early, list),
]


def errors_of(action):
    with pytest.raises(ValidationError) as error:
        action()
    return [(each["loc"], each["msg"]) for each in error.value.errors()]


@pytest.mark.parametrize(("annotation", "cls", "builtin"), FIELDS)
def test_field_validates_dumps_and_comes_back_as_a_swarm(annotation, cls, builtin):
    adapter = TypeAdapter(annotation)
    swarm = adapter.validate_python([{"weight": "3"}])
    assert adapter.dump_json(swarm) == b'[{"weight":3}]'
    for made in (swarm, adapter.validate_json(adapter.dump_json(swarm))):
        assert isinstance(made, cls)
        assert made.weigh() == ("Fish", 3)
    assert errors_of(lambda: adapter.validate_python([{}])) == [((0, "weight"), "Field required")]
    for mode in ("validation", "serialization"):
        assert adapter.json_schema(mode=mode) == TypeAdapter(builtin[Fish]).json_schema(mode=mode)


def test_model_dumps_plain_data():
    pond = Pond(fishes=[Fish(weight=1), Fish(weight=2)], seen=Swarm[Fish]((Fish(weight=3),)))
    dumped = pond.model_dump(exclude={"fishes": {0}})
    assert dumped == {"fishes": [{"weight": 2}], "spare": [], "seen": [{"weight": 3}]}
    assert {type(value) for value in dumped.values()} == {list}
    assert type(TypeAdapter(SwarmSet[int]).dump_python(SwarmSet[int]([1]))) is set


def test_defaults_assignment_and_copies_are_swarms():
    pond = Pond()
    assert (pond.fishes.weigh(), pond.spare.weigh()) == (("Fish", 0), ("Herring", 0))
    assert pond.spare is not Pond().spare
    pond.fishes = [{"weight": 4}]
    for new in (pond.model_copy(deep=True), copy.copy(pond), pickle.loads(pickle.dumps(pond))):
        assert (new, new.fishes.weigh()) == (pond, ("Fish", 4))


def test_list_field_copies_what_it_is_given_as_a_slice_would():
    school = School([{"weight": 1}], sea="Irish")
    fishes = Pond(fishes=school).fishes
    assert (type(fishes), vars(fishes), fishes) == (type(SwarmList[Fish]()), {}, [Fish(weight=1)])
    assert school == [{"weight": 1}]


def test_copy_of_the_same_elements_keeps_the_attributes_of_a_class_without_a_constructor():
    class Depths(SwarmList[int]):
        unit = "m"

    depths = Depths([1])
    depths.unit = "ft"
    kept = TypeAdapter(Depths).validate_python(depths)
    assert (type(kept), kept.unit, kept, kept is depths) == (Depths, "ft", [1], False)


def test_override_survives_in_a_swarm_field_but_a_list_field_has_its_own_type():
    herrings = [Herring(weight=1)]
    for carrier in (Swarm, SwarmList, SwarmSet, SwarmTuple, Shoal):
        pond = Pond(fishes=carrier[Herring](herrings), seen=carrier[Herring](herrings))
        assert (pond.fishes.weigh(), pond.seen.weigh()) == (("Fish", 1), ("Herring", 1))


def test_tuple_field_is_covariant_and_dumps_a_tuple():
    class Frozen(BaseModel, frozen=True):
        fishes: SwarmTuple[Fish]

    frozen = Frozen(fishes=SwarmTuple[Herring]([Herring(weight=1)]))
    assert (frozen.fishes.weigh(), frozen.model_dump()) == (
        ("Herring", 1),
        {"fishes": ({"weight": 1},)},
    )
    assert hash(frozen) == hash(copy.deepcopy(frozen))
    assert Frozen.model_validate_json('{"fishes": []}', strict=True).fishes.weigh() == ("Fish", 0)


def test_swarm_of_the_wrong_elements_is_validated_like_any_input():
    assert Pond(seen=Swarm[dict]([{"weight": 1}])).seen.weigh() == ("Fish", 1)
    assert Pond(seen=Swarm[Fish]([{"weight": 1}])).seen.weigh() == ("Fish", 1)
    assert errors_of(lambda: Pond(fishes=SwarmList[Fish]([1]))) == [
        (("fishes", 0), "Input should be a valid dictionary or instance of Fish")
    ]


@pytest.mark.parametrize("carrier", [Swarm, SwarmList, SwarmSet, SwarmTuple])
def test_constraints_apply(carrier):
    adapter = TypeAdapter(Annotated[carrier[Annotated[int, Field(gt=0)]], Field(min_length=1)])
    assert element_type(adapter.validate_python(["1"])) is int
    assert errors_of(lambda: adapter.validate_python([0])) == [
        ((0,), "Input should be greater than 0")
    ]
    assert errors_of(lambda: adapter.validate_json("[]")) == [
        ((), "Value should have at least 1 item after validation, not 0")
    ]
    assert adapter.json_schema()["minItems"] == 1


@pytest.mark.parametrize("carrier", [Swarm, SwarmList, SwarmSet, SwarmTuple, Tank])
def test_fail_fast_on_the_list_behind_a_field_stops_at_the_first_bad_element(carrier):
    as_list = ValidateAs(Annotated[list[int], Field(fail_fast=True, min_length=1)], carrier[int])
    quick = TypeAdapter(Annotated[carrier[int], as_list])
    for adapter, places in (quick, [(1,)]), (TypeAdapter(carrier[int]), [(1,), (2,)]):
        from_python = errors_of(lambda: adapter.validate_python([1, "a", "b"]))  # noqa: B023
        from_json = errors_of(lambda: adapter.validate_json('[1, "a", "b"]'))  # noqa: B023
        assert [place for place, _ in from_python + from_json] == places * 2
    assert element_type(quick.validate_python(["1"])) is int
    assert quick.json_schema()["minItems"] == 1


def test_fail_fast_on_the_swarm_itself_is_refused():
    with pytest.raises(RuntimeError, match="Unable to apply constraint 'fail_fast'"):
        TypeAdapter(Annotated[SwarmList[int], Field(fail_fast=True)])


def test_strict_model_takes_json_and_swarms_but_no_tuple():
    class Log(BaseModel, strict=True):
        days: SwarmList[date]

    log = Log.model_validate_json('{"days": ["2020-01-02"]}')
    assert repr(Log(days=log.days).days) == "SwarmList[date]([datetime.date(2020, 1, 2)])"
    assert errors_of(lambda: Log(days=())) == [(("days",), "Input should be a valid list")]


def test_union_dumps_each_member_as_itself():
    adapter = TypeAdapter(SwarmList[int] | str | dict[str, int])
    values = [adapter.validate_python(value) for value in ([1], "ab", {"a": 1})]
    assert [adapter.dump_json(value) for value in values] == [b"[1]", b'"ab"', b'{"a":1}']


def test_model_may_hold_a_swarm_of_itself():
    class Node(BaseModel):
        children: SwarmList["Node"]

        @group
        @classmethod
        def size(cls, nodes):
            return sum(1 + node.children.size() for node in nodes)

    text = '{"children":[{"children":[{"children":[]}]},{"children":[]}]}'
    tree = Node.model_validate_json(text)
    assert (tree.children.size(), tree.model_dump_json()) == (3, text)


def test_generic_model_passes_its_argument_on():
    class Page(BaseModel, Generic[E]):
        items: SwarmList[E]

    assert Page[Herring](items=[{"weight": 2}]).items.weigh() == ("Herring", 2)
    assert element_type(Page(items=SwarmList[Herring]()).items) is Herring


def test_validated_function_gets_a_swarm():
    @validate_call
    def weigh(school: Swarm[Herring]):
        return school.weigh()

    assert weigh([{"weight": 5}]) == ("Herring", 5)


def test_container_that_is_a_model_or_dataclass_is_validated_as_one():
    class Catch(RootModel[list[Fish]], Swarm[Fish]):
        def __iter__(self):
            return iter(self.root)

        def __len__(self):
            return len(self.root)

    @dataclass
    class Net(Swarm[Fish]):
        root: list[Fish]
        __iter__, __len__ = Catch.__iter__, Catch.__len__

    assert TypeAdapter(Catch).validate_python([{"weight": 1}]).weigh() == ("Fish", 1)
    assert TypeAdapter(Net).validate_python({"root": [{"weight": 2}]}).weigh() == ("Fish", 2)


def test_mapping_is_not_dumped_as_its_keys():
    class Stock(dict[str, int], Swarm[str]): ...

    adapter = TypeAdapter(Stock, config={"arbitrary_types_allowed": True})
    assert adapter.dump_json(adapter.validate_python(Stock(cod=2))) == b'{"cod":2}'


def test_subclass_that_items_alone_cannot_make_takes_only_instances():
    class Named(SwarmList[int]):
        def __init__(self, name, items=()):
            super().__init__(items)
            self.name = name

    adapter = TypeAdapter(Named)
    named = Named("a", [1])
    assert adapter.validate_python(named) is named
    problem = "Named(items) does not make a Named of the items: pass an instance of Named"
    for wrong in [1], Named("a", ["1"]):
        assert errors_of(partial(adapter.validate_python, wrong)) == [
            ((), f"Value error, {problem}")
        ]


@pytest.mark.parametrize("annotation", [SwarmList, SwarmList[Self]])
def test_field_without_a_class_for_its_elements_is_refused(annotation):
    with pytest.raises(ElementTypeError) as error:

        class Sea(BaseModel):
            fishes: annotation

    assert str(error.value) == (
        "a field of type SwarmList needs the class of its elements: "
        "write SwarmList[<element class>], with the name in quotes inside that class itself"
    )
