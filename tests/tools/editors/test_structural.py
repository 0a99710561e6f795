"""pyright, ty and pyrefly offer a structural extension for the elements that fit it."""

import pytest

SWARMS = """\
from collections.abc import Collection, Iterable, Sized
from dataclasses import dataclass
from typing import Optional, Protocol, Self, TypedDict, TypeVar, assert_type
from swarm_types import Group, Swarm, SwarmList, extend, groupmethod

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

class Priced(Protocol):
    cents: int
class Holder(Protocol[T_co]):
    def get(self) -> T_co: ...
class Event(TypedDict):
    cents: int
class Refund(Event):
    reason: str
@dataclass
class Fee:
    cents: int
class LateFee(Fee): ...
class Box:
    def get(self) -> str:
        return ""
class Weather:
    @groupmethod
    def tax(cls, days: Group[Self]) -> str:
        return ""

P = TypeVar("P", bound=Priced)

@extend(Priced)
def tax(items: Iterable[Priced]) -> int:
    return 0
@extend(LateFee, overrides=tax)
def late_tax(items: Iterable[LateFee], days: int = 0) -> int:
    return days
@extend(Priced, property=True)
def dearest(items: Collection[P]) -> P:
    return next(iter(items))
@extend(Holder)
def contents(holders: Iterable[Holder[T]]) -> list[T]:
    return []
@extend(Sized)
def lengths(items: Iterable[object]) -> list[int]:
    return []
@extend(Event)
def booked(events: Iterable[Event]) -> int:
    return 0
@extend(Fee | Box | None)
def present(rows: Iterable[Fee | Box | None]) -> int:
    return 0
@extend(Optional[Priced])
def known(items: Iterable[P | None]) -> list[P]:
    return []

def on_swarms(priced: Swarm[Priced], maybe: SwarmList[Fee | None]) -> None:
    assert_type(priced.tax() + SwarmList[Fee]().tax(), int)
    assert_type(SwarmList[LateFee]().tax(1), int)
    assert_type(SwarmList[Weather]().tax(), str)
    assert_type(SwarmList[Fee]().dearest, Fee)
    assert_type(SwarmList[Box]().contents(), list[str])
    assert_type(SwarmList[str]().lengths(), list[int])
    assert_type(SwarmList[Refund]().booked(), int)
    assert_type(maybe.present(), int)
    assert_type(maybe.known(), list[Fee])
    SwarmList[Box]().tax()  # wrong
    SwarmList[int]().lengths()  # wrong
    SwarmList[Fee]().booked()  # wrong
    SwarmList[Fee | str]().present()  # wrong
"""
PLAIN = """
def on_lists(fees: list[Fee], refunds: list[Refund], maybe: list[Fee | None]) -> None:
    assert_type(fees.tax(), int)
    assert_type(fees.dearest, Fee)
    assert_type(refunds.booked(), int)
    assert_type(maybe.known(), list[Fee])
    assert_type([Box(), None].present(), int)
    refunds.tax()  # wrong
    maybe.tax()  # wrong
"""


@pytest.mark.parametrize("is_plain", [True, pytest.param(False, marks=pytest.mark.slow)])
def test_checkers_agree_with_mypy(workspace, lender, is_plain):
    workspace.write({"main.py": SWARMS + PLAIN * is_plain})
    if is_plain:
        workspace.write_plain_stubs_beside(lender)
    else:
        workspace.write_stubs()
    for checker in "pyright", "ty", "pyrefly":
        found = getattr(workspace, checker)()
        assert found.keys() == workspace.marked("# wrong"), (checker, found)
    assert workspace.mypy("--strict", "main.py").keys() == workspace.marked("# wrong")
