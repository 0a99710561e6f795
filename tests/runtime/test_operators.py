"""Slices, copies and operators keep the swarm exactly where their static types say so."""

import copy
import operator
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
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self, TypeVar, assert_type, get_args, get_origin
from swarm_types import Chainable, Swarm, SwarmList, SwarmSet, SwarmTuple, element_type

E = TypeVar("E")

class Fish(Chainable): ...
class Herring(Fish): ...
class Crab: ...
class School(SwarmList[Fish]): ...
class Tank(SwarmList[E]): ...
class Haul(SwarmSet[Fish]): ...
class Row(list[Fish], Swarm[Fish]): ...
class Crew(SwarmTuple[Fish]): ...

class Ledger(SwarmList[E]):
    def __init__(self, items: Iterable[E]) -> None:
        super().__init__(items)
    def rest(self: Self) -> SwarmList[E]:
        return assert_type(self[1:], SwarmList[E])
class Book(Ledger[Fish]): ...
class Rebuilt(Ledger[Fish]):
    def __rebuild__(self, items: Iterable[Fish], /) -> Self:
        return type(self)(items)
class Copying(SwarmList[Fish]):
    def copy(self) -> Self:
        return copy.copy(self)
class Both(Ledger[Fish], Copying): ...
@dataclass(eq=False)
class Net(SwarmSet[Fish]):
    boat: str
class Pair(SwarmTuple[Fish]):
    def __new__(cls, fish: Fish) -> Self:
        return super().__new__(cls, [fish, fish])

def check(value: Any, expected: Any, source: str) -> None:
    cls = get_origin(expected) or expected
    public = next(base for base in type(value).__mro__ if "[" not in repr(base))
    element = (get_args(expected) or [Fish])[0]
    if public is not cls or (isinstance(value, Swarm) and element_type(value) is not element):
        print(source, "gave", repr(value))

fishes, herrings, crabs = SwarmList[Fish]([Fish()]), SwarmList[Herring](), SwarmList[Crab]()
school, tank, row = School([Fish()]), Tank[Herring](), Row()
fish_set, herring_set, haul = SwarmSet[Fish](fishes), SwarmSet[Herring](), Haul(fishes)
plain, plain_set, frozen = [Fish()], {Fish()}, frozenset([Fish()])
keys = dict.fromkeys(plain).keys()
fixed, fixed_herrings, crew = SwarmTuple[Fish](plain), SwarmTuple[Herring](), Crew(plain)
ledger, book, rebuilt, both = Ledger[Fish](plain), Book(plain), Rebuilt(plain), Both(plain)
net, pair = Net("Petrel"), Pair(Fish())
"""

TYPES = {
    "SwarmList[Fish]": "fishes[:]; fishes[::-2]; fishes.copy(); copy.copy(fishes); fishes * 2; "
    "0 * fishes; fishes + fishes; fishes + school; fishes += plain; fishes += herrings; "
    "fishes += keys; fishes *= 2; ledger[:]; ledger.copy(); ledger * 2; 2 * ledger; "
    "ledger + ledger; ledger + book; fishes + ledger; ledger.rest(); ledger.where(bool); "
    "book[1:]; book.sorted_by(id); book.partition(bool)[0]; both[:]",
    "Ledger[Fish]": "copy.copy(ledger); ledger += plain; ledger *= 2",
    "Rebuilt": "rebuilt[:]; rebuilt.copy(); rebuilt + ledger; rebuilt.where(bool)",
    "Both": "both.copy()",
    "School": "school[1:]; school.copy(); school * 2; 2 * school; school + fishes; "
    "school + school; school += plain; school *= 2",
    "Tank[Herring]": "tank[:]; tank.copy(); tank * 2; tank + herrings; copy.deepcopy(tank)",
    "list[Fish]": "fishes + plain; fishes + []; plain + fishes; fishes + row; "
    "school + plain; ledger + plain; plain += fishes; sorted(fishes, key=id); [*fishes]",
    "list[Fish | Crab]": "fishes + crabs",
    "SwarmSet[Fish]": "fish_set.copy(); fish_set | fish_set; fish_set | haul; fish_set ^ haul; "
    "fish_set & plain_set; fish_set & keys; fish_set - frozen; fish_set - keys; "
    "fish_set - herring_set; fish_set & haul; fish_set & herring_set; fish_set - haul; "
    "fish_set.union(); fish_set.union(haul, fish_set); "
    "fish_set.intersection(plain, crabs); fish_set.difference(plain); "
    "fish_set.symmetric_difference(haul); fish_set |= plain_set; fish_set |= keys; "
    "fish_set |= herring_set; fish_set ^= keys; fish_set &= keys; fish_set -= keys; "
    "net.copy(); net | net; net ^ haul; net & keys; net - net; fish_set & net; net.union(); "
    "net.intersection(plain); net.difference(); net.symmetric_difference(net); net.where(bool)",
    "Haul": "haul.copy(); haul | fish_set; haul ^ haul; haul & frozen; haul - haul; haul |= keys",
    "set[Fish]": "fish_set | plain_set; fish_set | set(); fish_set | frozen; fish_set | keys; "
    "fish_set ^ plain_set; fish_set ^ keys; "
    "plain_set | fish_set; plain_set & fish_set; plain_set - fish_set; plain_set ^ fish_set; "
    "fish_set.union(fishes); fish_set.union(haul, plain); fish_set.symmetric_difference(fishes)",
    "frozenset[Fish]": "frozen | fish_set; frozen & fish_set",
    "SwarmTuple[Fish]": "fixed[:]; fixed[::-1]; fixed * 1; 2 * fixed; copy.copy(fixed); "
    "fixed + fixed; fixed + fixed_herrings; fixed + crew; fixed += fixed_herrings; fixed *= 2; "
    "pair[:1]; pair * 2; pair + pair; pair.shuffled()",
    "Crew": "crew[1:]; crew * 2; crew + fixed; crew + fixed_herrings; copy.deepcopy(crew)",
    "tuple[Fish, ...]": "fixed + tuple(plain); tuple(plain) + fixed; fixed + (); tuple(fixed)",
    "Fish": "school[0]; crew[0]; ledger[0]; pair[0]",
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
    cached = "from main import *\n" + "\n".join(line for line in lines[1:] if " = " in line)
    checks = [line for line in lines[1:] if line.startswith("check")]
    project.write({"later.py": "\n".join([cached, *checks]).replace("value", "again")})
    assert project.mypy("--pretty", "later.py") == []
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


@pytest.mark.parametrize(("kind", "join"), JOINS)
def test_a_join_does_not_choose_between_two_shared_bases_with_one_name(kind, join):
    class Pet:
        @group
        @classmethod
        def hungry(cls, pets): ...

    class Tagged:
        @group
        @classmethod
        def tags(cls, animals): ...

    def joined(mixin):
        one, other = (type(name, (mixin, Fish), {}) for name in ("One", "Other"))
        return join(kind[one]([one()]), kind[other]())

    assert element_type(joined(Tagged)) is Fish
    assert (isinstance(joined(Pet), kind), len(joined(Pet))) == (True, 1)
    with pytest.raises(ElementTypeError, match="was made without an element type"):
        joined(Pet).hungry()


class Log(SwarmList[int]): ...


class Marks(SwarmSet[E]): ...


def outcome(function, *operands):
    try:
        return function(*operands)
    except (IndexError, TypeError, ValueError) as error:
        return type(error)


def assert_acts_as_plain(swarm, plain, function, operand, keeps):
    swarm.note = "of this swarm alone"
    twin = copy.copy(operand)
    got, expected = outcome(function, swarm, operand), outcome(function, plain, twin)
    assert (got, operand) == (expected, twin)
    assert swarm == plain
    if isinstance(expected, list | set | tuple) and keeps:
        assert (type(got), element_type(got)) == (type(swarm), int)
        assert hasattr(got, "note") == (got is swarm)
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
