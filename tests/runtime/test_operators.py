"""Slices, copies and operators keep the swarm exactly where their static types say so."""

import copy
import operator
from functools import cached_property
from typing import TypeVar

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from swarm_types import ElementTypeError, SwarmList, SwarmSet, SwarmTuple, element_type, group

E = TypeVar("E")


class Fish:
    def __init__(self, hunger=0):
        self.hunger = hunger

    @group
    @classmethod
    def hungry(cls, school):
        return SwarmList((fish for fish in school if fish.hunger), of=cls)

    @group
    @classmethod
    def swarm_attack(cls, school):
        return len(school) ** 2


class Herring(Fish):
    @group
    @classmethod
    def swarm_attack(cls, school):
        return -super().swarm_attack(school)


def test_override_survives_a_chain():
    school = SwarmList[Herring](map(Herring, [1, 0, 1, 1]))
    assert school[:3].hungry().swarm_attack() == -4
    assert (school[:1] * 2 + school.hungry()).copy().swarm_attack() == -25


# mypy checks each assert_type; the run then holds the value to the same type.
PROGRAM = """
import copy
from typing import Any, TypeVar, assert_type, get_args, get_origin
from swarm_types import Swarm, SwarmList, SwarmSet, SwarmTuple, element_type

E = TypeVar("E")

class Fish: ...
class Herring(Fish): ...
class Crab: ...
class School(SwarmList[Fish]): ...
class Tank(SwarmList[E]): ...
class Haul(SwarmSet[Fish]): ...
class Row(list[Fish], Swarm[Fish]): ...
class Crew(SwarmTuple[Fish]): ...

def check(value: Any, expected: Any, source: str) -> None:
    cls = get_origin(expected) or expected
    public = next(base for base in type(value).__mro__ if "[" not in base.__name__)
    element = (get_args(expected) or [Fish])[0]
    if public is not cls or (isinstance(value, Swarm) and element_type(value) is not element):
        print(source, "gave", repr(value))

fishes, herrings, crabs = SwarmList[Fish]([Fish()]), SwarmList[Herring](), SwarmList[Crab]()
school, tank, row = School([Fish()]), Tank[Herring](), Row()
fish_set, herring_set, haul = SwarmSet[Fish](fishes), SwarmSet[Herring](), Haul(fishes)
plain, plain_set, frozen = [Fish()], {Fish()}, frozenset([Fish()])
keys = dict.fromkeys(plain).keys()
fixed, fixed_herrings, crew = SwarmTuple[Fish](plain), SwarmTuple[Herring](), Crew(plain)
"""

TYPES = {
    "SwarmList[Fish]": "fishes[:]; fishes[::-2]; fishes.copy(); copy.copy(fishes); fishes * 2; "
    "0 * fishes; fishes + fishes; fishes + school; fishes += plain; fishes += herrings; "
    "fishes += keys; fishes *= 2",
    "School": "school[1:]; school.copy(); school * 2; 2 * school; school + fishes; "
    "school + school; school += plain; school *= 2",
    "Tank[Herring]": "tank[:]; tank.copy(); tank * 2; tank + herrings; copy.deepcopy(tank)",
    "list[Fish]": "fishes + plain; fishes + []; plain + fishes; fishes + row; "
    "school + plain; plain += fishes; sorted(fishes, key=id); [*fishes]",
    "list[Fish | Crab]": "fishes + crabs",
    "SwarmSet[Fish]": "fish_set.copy(); fish_set | fish_set; fish_set | haul; fish_set ^ haul; "
    "fish_set & plain_set; fish_set & keys; fish_set - frozen; fish_set - keys; "
    "fish_set - herring_set; fish_set & haul; fish_set & herring_set; fish_set - haul; "
    "fish_set.union(); fish_set.union(haul, fish_set); "
    "fish_set.intersection(plain, crabs); fish_set.difference(plain); "
    "fish_set.symmetric_difference(haul); fish_set |= plain_set; fish_set |= keys; "
    "fish_set |= herring_set; fish_set ^= keys; fish_set &= keys; fish_set -= keys",
    "Haul": "haul.copy(); haul | fish_set; haul ^ haul; haul & frozen; haul - haul; haul |= keys",
    "set[Fish]": "fish_set | plain_set; fish_set | set(); fish_set | frozen; fish_set | keys; "
    "fish_set ^ plain_set; fish_set ^ keys; "
    "plain_set | fish_set; plain_set & fish_set; plain_set - fish_set; plain_set ^ fish_set; "
    "fish_set.union(fishes); fish_set.union(haul, plain); fish_set.symmetric_difference(fishes)",
    "frozenset[Fish]": "frozen | fish_set; frozen & fish_set",
    "SwarmTuple[Fish]": "fixed[:]; fixed[::-1]; fixed * 1; 2 * fixed; copy.copy(fixed); "
    "fixed + fixed; fixed + fixed_herrings; fixed + crew; fixed += fixed_herrings; fixed *= 2",
    "Crew": "crew[1:]; crew * 2; crew + fixed; crew + fixed_herrings; copy.deepcopy(crew)",
    "tuple[Fish, ...]": "fixed + tuple(plain); tuple(plain) + fixed; fixed + (); tuple(fixed)",
    "Fish": "school[0]; crew[0]",
}

# These stay swarms, as mypy expects one if both operands have been upcast to the same type.
WIDENED = {
    "list[Fish]": "fishes + herrings; herrings + fishes",
    "set[Fish]": "fish_set | herring_set; herring_set | fish_set; herring_set ^ fish_set",
}


def test_static_types_equal_the_run_time_ones(project):
    lines = [PROGRAM]
    for expected, sources in TYPES.items():
        for source in sources.split("; "):
            value = source
            if "= " in source:
                lines.append(source)
                value = source.split()[0]
            # Assigned first, so that the expected type is no context for mypy's inference.
            name = f"value{len(lines)}"
            lines.append(f"{name} = {value}")
            lines.append(f"check(assert_type({name}, {expected}), {expected}, {source!r})")
    for expected, sources in WIDENED.items():
        for source in sources.split("; "):
            name, swarm = f"value{len(lines)}", f"Swarm{expected.title()}"
            lines.append(f"{name} = {source}")
            lines.append(f"check(assert_type({name}, {expected}), {swarm}, {source!r})")
    project.write({"main.py": "\n".join(lines)})
    assert project.mypy("--strict", "--pretty", "main.py") == []
    done = project.python("main.py")
    assert (done.stdout, done.stderr) == ("", "")


class Cod(Fish): ...


JOINS = [
    (SwarmList, operator.add),
    (SwarmTuple, operator.add),
    (SwarmSet, operator.or_),
    (SwarmSet, operator.xor),
    (SwarmSet, SwarmSet.union),
    (SwarmSet, SwarmSet.symmetric_difference),
]


@pytest.mark.parametrize(("kind", "join"), JOINS)
def test_two_swarms_of_one_kind_join_into_a_swarm_of_their_common_class(kind, join):
    class Tank(kind[E]): ...

    class Herrings(kind[Herring]): ...

    herring, cod = Herring(), Cod()
    for make, cls in (kind[Herring], kind), (Tank[Herring], Tank), (Herrings, kind):
        left = make([herring])
        both = join(left, kind[Cod]([cod]))
        assert (isinstance(both, cls), set(both)) == (True, {herring, cod})
        assert (element_type(both), both.swarm_attack(), left.swarm_attack()) == (Fish, 4, -1)
    assert element_type(join(kind[int](), kind[float]())) is float


@pytest.mark.parametrize(("kind", "join"), [pair for pair in JOINS if pair[0] is not SwarmTuple])
def test_swarms_that_share_only_object_join_into_a_plain_collection(kind, join):
    assert type(join(kind[Fish](), kind[int]())) in (list, set)


class Log(SwarmList[int]): ...


class Marks(SwarmSet[E]): ...


def outcome(function, *operands):
    try:
        return function(*operands)
    except (IndexError, TypeError, ValueError) as error:
        return type(error)


def assert_acts_as_plain(swarm, plain, function, operand, keeps):
    swarm.note = note = object()
    twin = copy.copy(operand)
    got, expected = outcome(function, swarm, operand), outcome(function, plain, twin)
    assert (got, operand) == (expected, twin)
    assert swarm == plain
    if isinstance(expected, list | set | tuple) and keeps:
        assert (type(got), element_type(got), got.note) == (type(swarm), int, note)
        assert (got is swarm) == (expected is plain and type(plain) is not tuple)
    else:
        assert type(got) is type(expected)


SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=300)
NUMBERS = st.lists(st.integers(0, 5), max_size=5)
BOUNDS = st.none() | st.integers(-6, 6)


def made_by(*kinds):
    return st.builds(operator.call, st.sampled_from(kinds), NUMBERS)


@SEEDED
@given(
    made_by(SwarmList[int], Log),
    st.tuples(st.just(operator.getitem), BOUNDS | st.builds(slice, BOUNDS, BOUNDS, BOUNDS))
    | st.tuples(st.sampled_from([operator.mul, operator.imul]), BOUNDS | st.just(1.5))
    | st.tuples(
        st.sampled_from([operator.add, operator.iadd]),
        made_by(list, tuple, len, Log, SwarmList[int], SwarmList[object], SwarmSet[int]),
    ),
)
def test_list_operators_give_what_a_list_gives(swarm, step):
    function, operand = step
    is_same = isinstance(operand, SwarmList) and element_type(operand) is int
    keeps = function is not operator.add or is_same
    assert_acts_as_plain(swarm, list(swarm), function, operand, keeps)


class Record(SwarmTuple[int]): ...


@SEEDED
@given(
    made_by(SwarmTuple[int], Record),
    st.tuples(st.just(operator.getitem), BOUNDS | st.builds(slice, BOUNDS, BOUNDS, BOUNDS))
    | st.tuples(st.sampled_from([operator.mul, operator.imul]), BOUNDS | st.just(1.5))
    | st.tuples(
        st.sampled_from([operator.add, operator.iadd, operator.eq, operator.lt]),
        made_by(list, tuple, len, Record, SwarmTuple[int], SwarmTuple[bool], SwarmList[int]),
    ),
)
def test_tuple_operators_give_what_a_tuple_gives(swarm, step):
    function, operand = step
    assert_acts_as_plain(swarm, tuple(swarm), function, operand, type(operand) is not tuple)


WIDENING = ["or_", "xor", "union", "symmetric_difference"]
KEEPING = ["and_", "sub", "intersection", "difference", "ior", "ixor", "iand", "isub"]


@SEEDED
@given(
    made_by(SwarmSet[int], Marks[int]),
    st.sampled_from(WIDENING + KEEPING),
    made_by(set, frozenset, list, len, Marks[int], SwarmSet[int], SwarmSet[object], SwarmList[int]),
)
def test_set_operators_give_what_a_set_gives(swarm, name, operand):
    function = getattr(operator, name, lambda left, right: getattr(left, name)(right))
    keeps = name in KEEPING or (isinstance(operand, SwarmSet) and element_type(operand) is int)
    assert_acts_as_plain(swarm, set(swarm), function, operand, keeps)


@pytest.mark.parametrize("intersect", [operator.and_, operator.iand, SwarmSet.intersection])
def test_intersection_takes_no_equal_element_of_another_type(intersect):
    assert repr(intersect(SwarmSet[int]([1, 2, 3]), {1.0})) == "SwarmSet[int]({1})"


@pytest.mark.parametrize(
    ("update", "expected"),
    [(operator.ior, {1, 2, 3}), (operator.ixor, {1, 3}), (operator.iand, {2})],
)
def test_update_by_the_keys_of_a_dict_is_in_place(update, expected):
    swarm = SwarmSet[int]([1, 2])
    assert update(swarm, {2: "a", 3: "b"}.keys()) is swarm
    assert swarm == expected


def test_other_operand_may_take_the_operator_over():
    class Vector:
        def __radd__(self, other):
            return "added"

        def __rmul__(self, other):
            return "multiplied"

    assert (SwarmList[int]() + Vector(), SwarmList[int]() * Vector()) == ("added", "multiplied")


def test_repeating_from_the_left_runs_an_override_of_mul():
    class School(SwarmList[Fish]):
        def __mul__(self, times):
            return f"{times} times"

    assert 2 * School() == "2 times"


REMAKES = [
    lambda swarm: swarm[:],
    lambda swarm: swarm * 1,
    lambda swarm: swarm + swarm[:0],
    lambda swarm: swarm.copy(),
    copy.copy,
]


@pytest.mark.parametrize("remake", REMAKES)
def test_state_is_kept_without_running_init(remake):
    class School(SwarmList[Fish]):
        __slots__ = ("depth", "unset")

        def __init__(self, sea, items):
            super().__init__(items, of=Herring)
            self.sea, self.depth = sea, 30
            runs.append(sea)

    runs = []
    school = School("North", [Herring()])
    new = remake(school)
    assert (type(new), new, new.sea, new.depth) == (School, school, "North", 30)
    assert (new.swarm_attack(), runs, hasattr(new, "unset")) == (-1, ["North"], False)
    new.sea = "Irish"
    assert school.sea == "North"


def test_slice_does_not_inherit_a_cached_result():
    class Depths(SwarmList[int]):
        unit = "m"

        @cached_property
        def deepest(self):
            return max(self)

    depths = Depths([1, 9])
    depths.unit = "ft"
    assert (depths.deepest, depths[:1].deepest, depths[:1].unit) == (9, 1, "ft")


class Indexed(SwarmList[E]):
    def __init__(self, name, items):
        super().__init__(items)
        self.name = name
        self.by_hunger = {fish.hunger: fish for fish in self}

    def __rebuild__(self, items):
        return Indexed(self.name, items)


@pytest.mark.parametrize("remake", REMAKES)
def test_rebuild_says_how_a_subclass_is_remade_and_need_not_pass_the_element_type(remake):
    school = Indexed[Herring]("North", map(Herring, [1, 2]))
    del school[0]
    new = remake(school)
    assert (new.name, list(new.by_hunger), new.swarm_attack()) == ("North", [2], -1)


def test_rebuild_serves_the_set_operators():
    class Counted(SwarmSet[int]):
        def __rebuild__(self, items):
            new = super().__rebuild__(items)
            new.size = len(new)
            return new

    one, two = Counted([1, 2, 3]), Counted([3, 4])
    assert [each.size for each in (one | two, one & two, one - two, one ^ two)] == [4, 1, 2, 3]


def test_rebuild_that_returns_no_swarm_is_named():
    class Forgetful(SwarmList[int]):
        def __rebuild__(self, items):
            return list(items)

    with pytest.raises(TypeError) as error:
        Forgetful()[:]
    assert str(error.value) == (
        "Forgetful.__rebuild__ returned a list: return a new Forgetful of the items"
    )


def test_element_type_that_is_named_late_takes_of_and_survives():
    class Early(SwarmList["Fish"]):
        @classmethod
        def __element_type__(cls):
            return Fish

    assert element_type(Early()[:] + SwarmList[Fish]()) is Fish
    assert element_type(Early(of=Herring)[:]) is Herring
    with pytest.raises(ElementTypeError) as error:
        Early(of=int)
    assert str(error.value) == (
        "Early holds Fish, and of=int is not a subclass of that: pass one that is, or leave of= out"
    )


def test_swarm_without_an_element_type_never_gains_one():
    assert repr(SwarmList([1])[:]) == "SwarmList([1])"
    assert type(SwarmList([1]) + SwarmList[int]()) is list
    assert type(SwarmList[int]() + SwarmList([1])) is list
