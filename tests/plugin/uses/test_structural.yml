- case: protocols_typed_dicts_and_unions_are_extended
  mypy_config: |
    disable_error_code = swarm-plain-call
  main: |
    from collections.abc import Collection, Iterable, Iterator, Sequence, Sized
    from dataclasses import dataclass
    from decimal import Decimal
    from typing import Generic, NamedTuple, NewType, NotRequired, Optional, Protocol, Self
    from typing import SupportsFloat, TypeAlias, TypedDict, TypeVar, Union, assert_type
    from swarm_types import Group, Swarm, SwarmList, SwarmSet, SwarmTuple, extend, groupmethod

    T = TypeVar("T")
    T_co = TypeVar("T_co", covariant=True)

    class Priced(Protocol):
        @property
        def cents(self) -> int: ...
    class Holder(Protocol[T_co]):
        def get(self) -> T_co: ...
    class Event(TypedDict):
        cents: int
        note: NotRequired[str]
    class Refund(Event):
        reason: str
    class Page(TypedDict, Generic[T]):
        rows: list[T]

    @dataclass
    class Fee:
        cents: int
    class Toll:
        def __init__(self, cents: int) -> None:
            self.cents = cents
    class Fare(NamedTuple):
        cents: int
    class Box(Generic[T]):
        def __init__(self, value: T) -> None:
            self._value = value
        def get(self) -> T:
            return self._value
    class Weather:
        @groupmethod
        def tax(cls, days: Group[Self]) -> str:
            return "none"
    class Invoice: ...
    class CreditNote(Invoice): ...
    class Voucher: ...
    Late = NewType("Late", Fee)
    Row: TypeAlias = Invoice | Voucher | None
    P = TypeVar("P", bound=Priced)

    @extend(Priced)
    def tax(items: Iterable[Priced]) -> int:
        return sum(item.cents for item in items) // 5
    @extend(Priced, property=True)
    def dearest(items: Collection[P]) -> P:
        return max(items, key=lambda item: item.cents)
    @extend(Holder)
    def values(holders: Sequence[Holder[T]]) -> list[T]:
        return [holder.get() for holder in holders]
    @extend(Sized)
    def lengths(items: Iterable[Sized]) -> list[int]:
        return [len(item) for item in items]
    @extend(SupportsFloat)
    def mean(numbers: Collection[SupportsFloat]) -> float:
        return sum(map(float, numbers)) / len(numbers)
    @extend(Event)
    def booked(events: Iterable[Event]) -> int:
        return sum(event["cents"] for event in events)
    @extend(Page)
    def rows(pages: Iterable[Page[T]]) -> list[T]:
        return [row for page in pages for row in page["rows"]]
    @extend(Row)
    def present(rows: Iterable[Row]) -> int:
        return sum(row is not None for row in rows)
    @extend(Optional[Priced])
    def known(items: Iterable[P | None]) -> list[P]:
        return [item for item in items if item is not None]
    @extend(Union[str, Event])
    def texts(items: Iterable[str | Event]) -> int:
        return sum(isinstance(item, str) for item in items)

    def through_protocol(items: Swarm[Priced]) -> int:
        return items.tax()
    def of_variable(items: list[P], swarm: Swarm[P]) -> tuple[P, P]:
        return assert_type(items.dearest, P), assert_type(swarm.dearest, P)
    def streamed() -> Iterator[Fee]:
        yield Fee(10)

    assert assert_type([Fee(10)].tax(), int) == streamed().tax() == [Toll(10)].tax() == 2
    assert SwarmList[Fee]().tax() == SwarmList[Toll]().tax() == SwarmSet[Fare]().tax() == 0
    assert SwarmList[Priced]([Fee(5), Toll(5)])[:].tax() == (Fee(5), Toll(5)).tax() == 2
    assert through_protocol(SwarmList[Toll]([Toll(10)])) == [Late(Fee(10))].tax() == 2
    assert assert_type(SwarmList[Weather]().tax(), str) == [Weather()].tax() == "none"
    assert assert_type([Fee(1), Fee(2)].dearest, Fee) == Fee(2)
    assert assert_type(SwarmList[Fare]([Fare(1)]).dearest, Fare) == Fare(1)
    assert of_variable([Fee(1)], SwarmList[Fee]([Fee(2)])) == (Fee(1), Fee(2))
    assert assert_type(SwarmList[Box[str]]([Box("a")]).values(), list[str]) == ["a"]
    assert ["ab"].lengths() == SwarmList[list[int]]([[1, 2]]).lengths() == [2]
    assert SwarmList[Sized](["ab"]).lengths() == SwarmList[Event]([{"cents": 1, "note": ""}]).lengths()
    assert [1, 2].mean() == SwarmList[Decimal]([Decimal("1.5")]).mean() == 1.5

    refunds: list[Refund] = [{"cents": 3, "reason": ""}]
    pages: list[Page[str]] = [{"rows": ["a"]}]
    assert refunds.booked() == SwarmList[Event](refunds).booked() == Swarm[Refund](refunds).booked() == 3
    assert assert_type(pages.rows(), list[str]) == SwarmList[Page[str]](pages).rows() == ["a"]
    assert refunds.texts() == SwarmTuple[str | Refund](refunds).texts() == 0

    assert [Invoice(), None].present() == [Voucher()].present() == [CreditNote()].present() == 1
    assert [None].present() == SwarmList[Invoice | None]().present() == SwarmList[Row]().present() == 0
    assert assert_type(SwarmList[Fee | None]([None, Fee(1)]).known(), list[Fee]) == [Fee(1)]

    ["a"].tax()  # E: "list[str]" has no attribute "tax"  [attr-defined]
    [Fee(1), None].tax()  # E: "list[Fee | None]" has no attribute "tax"  [attr-defined] # N: Group method "tax" is for elements that fit "Priced", and "None" does not; leave such elements out
    [{"cents": 3}].booked()  # E: "list[dict[str, int]]" has no attribute "booked"  [attr-defined]
    SwarmList[Invoice | str]().present()  # E: "SwarmList[Invoice | str]" has no attribute "present"  [attr-defined] # N: Group method "present" is for elements that fit "Invoice | Voucher | None", and "str" does not; leave such elements out

    @dataclass
    class Stamp:
        cents: str

    [Stamp("1")].tax()  # E: "list[Stamp]" has no attribute "tax"  [attr-defined] # N: Group method "tax" is for elements that fit "Priced", and "Stamp" does not; to see why, assign one to a variable of type "Priced"
    Fee(1).tax()  # E: Group method "tax" needs a collection, not one "Fee"; call it on one, as in Swarm[Fee]([item]).tax  [swarm-instance]
    streamed().dearest  # E: Group method "dearest" of "Priced" needs a "Collection[P]", not "Iterator[Fee]"  [swarm-container]

- case: structural_extension_is_overridden_for_a_class
  main: |
    from collections.abc import Iterable, Sequence
    from typing import Protocol, TypedDict
    from swarm_types import Swarm, SwarmList, extend

    class Priced(Protocol):
        cents: int
    class Event(TypedDict):
        cents: int
    class Fee:
        cents = 0
    class LateFee(Fee): ...
    class Toll:
        def __init__(self) -> None:
            self.cents = 0
    class Fare:
        cents = 0
    class Label:
        cents = ""

    @extend(Priced)
    def tax(items: Iterable[Priced]) -> str:
        return "priced"
    @extend(Fee, overrides=tax)
    @extend(Toll, overrides=tax)
    def public_tax(items: Iterable[Fee | Toll], rate: int = 0) -> str:
        return "public"
    @extend(Fare, overrides=tax)
    def fewer_containers(items: Sequence[Fare]) -> str:  # E: Signature of "main.fewer_containers" incompatible with "main.tax", which it overrides  [swarm-definition]
        return ""
    @extend(Label, overrides=tax)
    def unfit(items: Iterable[Label]) -> str:  # E: "Label" does not fit "Priced", so "main.unfit" cannot override "main.tax"; replace overrides= with a name of its own  [swarm-definition]
        return ""
    @extend(Fee | Toll, overrides=tax)
    def of_union(items: Iterable[Fee | Toll]) -> str:  # E: An extension of "Fee | Toll" cannot have overrides=, which is for a class; write one @extend for each class, or give it a name of its own  [swarm-definition]
        return ""

    def ask(items: Swarm[Priced]) -> str:
        return items.tax()

    assert ask(SwarmList[LateFee]()) == ask(SwarmList[Toll]([Toll()])) == SwarmList[Fee]().tax(1) == "public"
    assert ask(SwarmList[Priced]([Fee()])) == ask(SwarmList[Fee | Fare]()) == "priced"

- case: definitions_of_one_name_must_be_told_apart
  files:
    - path: shop.py
      content: |
        from typing import Self
        from swarm_types import Group, groupmethod

        class Invoice:
            cents = 0
            @groupmethod
            def tax(cls, invoices: Group[Self]) -> str:
                return "own"
  main: |
    from collections.abc import Iterable
    from dataclasses import dataclass
    from typing import Protocol, Self, TypedDict
    from swarm_types import Group, Swarm, SwarmList, extend, groupmethod
    from shop import Invoice

    class Priced(Protocol):
        cents: int
    class Weighed(Protocol):
        grams: int
    class Sale(TypedDict):
        cents: int
    class Visit(TypedDict):
        page: str
    class Refund(Sale):
        reason: str

    @extend(Priced)
    def tax(items: Iterable[Priced]) -> str:
        return "priced"
    @extend(Priced, name="total")
    def cents(items: Iterable[Priced]) -> str:
        return "cents"
    @extend(Weighed, name="total")
    def grams(items: Iterable[Weighed]) -> str:
        return "grams"
    @extend(Sale, name="report")
    def sales(events: Iterable[Sale]) -> str:
        return "sales"
    @extend(Visit, name="report")
    def visits(events: Iterable[Visit]) -> str:
        return "visits"

    class Fee:
        cents: int
    class Stone:
        grams: int
    class Parcel(Fee, Stone): ...
    class Toll:
        def __init__(self) -> None:
            self.cents = 0
    class Label(Stone):
        cents: str
    @dataclass
    class Ticket:
        cents: int
    @dataclass
    class Sticker(Stone):
        cents: str
    class Proxy(Stone):
        def __getattr__(self, name: str) -> int:
            return 0

    assert (SwarmList[Proxy]().total(), Proxy().cents) == ("grams", 0)
    assert (SwarmList[Fee]().total(), SwarmList[Stone]().total()) == ("cents", "grams")
    assert (SwarmList[Refund]().report(), SwarmList[Visit]().report()) == ("sales", "visits")
    assert SwarmList[Priced]([Invoice()]).tax() == tax([Invoice()]) == SwarmList[Toll]([Toll()]).tax()
    assert Invoice.tax([]) == "own"
    assert SwarmList[Ticket]().total() == "cents"

    SwarmList[Parcel]()  # E: Group method "total" of "Parcel" has two unrelated definitions, "main.cents" for "Priced" and "main.grams" for "Weighed"; give one another name=  [swarm-definition]
    SwarmList[Toll]().total()  # E: Python cannot tell "main.cents" from "main.grams", as "Toll" does not declare "cents"; annotate that in the class body, or give one another name=  [swarm-definition]
    SwarmList[Label]().total()  # E: Python cannot tell "main.grams" from "main.cents", as "Label" has all the names of "Priced", though with other types; give one another name=  [swarm-definition]
    SwarmList[Sticker]().total()  # E: Python cannot tell "main.grams" from "main.cents", as "Sticker" has all the names of "Priced", though with other types; give one another name=  [swarm-definition]

    def own(invoices: SwarmList[Invoice], upcast: Swarm[Priced]) -> None:
        invoices.tax()  # E: Group method "tax" of "Invoice" has two unrelated definitions, "main.tax" for "Priced" and "Invoice.tax"; give one another name=  [swarm-definition]
        upcast.tax()  # E: The element type of this receiver may be "Invoice". Group method "tax" of "Invoice" has two unrelated definitions, "main.tax" for "Priced" and "Invoice.tax"; give one another name=  [swarm-definition]

- case: structural_clash_is_reported_at_the_definition
  main: |
    from collections.abc import Iterable
    from typing import Protocol, Self, TypedDict
    from swarm_types import Group, extend, groupmethod

    class Priced(Protocol):
        cents: int
    class Sale(TypedDict):
        cents: int
    class Refund(Sale):
        reason: str
    class Fee:
        cents = 0

    @extend(Priced)
    def tax(items: Iterable[Priced]) -> None: ...
    @extend(Sale)
    def report(events: Iterable[Sale]) -> None: ...

    class Toll:
        cents = 0
        @groupmethod
        def tax(cls, tolls: Group[Self]) -> None: ...  # E: Group method "tax" of "Toll" has two unrelated definitions, "main.tax" for "Priced" and "Toll.tax"; give one another name=  [swarm-definition]
    @extend(Fee, name="tax")
    def fee_tax(fees: Iterable[Fee]) -> None: ...  # E: Group method "tax" of "Fee" has two unrelated definitions, "main.tax" for "Priced" and "main.fee_tax"; give one overrides= or another name=  [swarm-definition]
    @extend(Refund, name="report")
    def refunds(events: Iterable[Refund]) -> None: ...  # E: Group method "report" of "Refund" has two unrelated definitions, "main.refunds" for "Refund" and "main.report" for "Sale"; give one another name=  [swarm-definition]
    @extend(Fee | None)
    def narrow(fees: Iterable[Fee]) -> None: ...  # E: Group method "narrow" of "Fee | None" must take a collection of "Fee | None" first, not "Iterable[Fee]"; annotate it as "Collection[Fee | None]"  [swarm-definition]

- case: each_refused_extension_names_a_fix_that_works
  main: |
    from collections.abc import Iterable, Sequence
    from numbers import Real
    from typing import Any, Literal, NewType, Protocol, SupportsFloat, TypeAlias, Union
    from swarm_types import SwarmList, extend

    UserId = NewType("UserId", int)
    Ints: TypeAlias = list[int] | None
    Later: TypeAlias = Union["Key", None]

    @extend(UserId)
    def a(items: Iterable[UserId]) -> None: ...  # E: Cannot extend the NewType "UserId", which is no class at run time; extend "int", or make "UserId" a subclass of it  [swarm-definition]
    @extend(Literal["a"])
    def b(items: Iterable[str]) -> None: ...  # E: @extend takes a class, a Protocol, a TypedDict or a union of them; name the class of the elements, as in @extend(Decimal)  [swarm-definition]
    @extend(list[int])
    def c(items: Iterable[list[int]]) -> None: ...  # E: Cannot extend "list" for some type arguments only; write "list" without a subscript, and keep that in the first parameter  [swarm-definition]
    @extend(Ints)
    def d(items: Iterable[Ints]) -> None: ...  # E: Cannot extend "list" for some type arguments only; write "list" without a subscript, and keep that in the first parameter  [swarm-definition]
    @extend(Any)
    def e(items: Iterable[Any]) -> None: ...  # E: Cannot extend "Any", which is no class; extend "object"  [swarm-definition]
    @extend(Real | None)
    def f(items: Iterable[Real | None]) -> None: ...  # E: Cannot extend "Real", as its subtypes need not be its subclasses; extend a union of concrete classes, or a Protocol with the members that you use  [swarm-definition]
    @extend(Later)
    def g(items: Iterable[Later]) -> None: ...  # E: The argument of @extend has a string at run time; remove the quotes  [swarm-definition]

    class Key(int): ...
    class Indexed(Protocol):
        def __getitem__(self, index: int, /) -> object: ...

    @extend(int)
    def of_base(items: Iterable[int]) -> None: ...
    @extend(Key)
    def of_subclass(items: Iterable[Key]) -> None: ...
    @extend(str)
    def of_class(items: Iterable[str]) -> None: ...
    @extend(list | None)
    def of_bare(items: Iterable[Ints]) -> None: ...
    @extend(object)
    def of_object(items: Iterable[Any]) -> None: ...
    @extend(list[Any] | tuple[Any, ...])
    def of_union(items: Iterable[Sequence[Any]]) -> None: ...
    @extend(Indexed)
    def of_protocol(items: Iterable[Indexed]) -> None: ...

    SwarmList[int]([UserId(1)]).of_base()
    SwarmList[Key]().of_subclass()
    SwarmList[str]().of_class()
    SwarmList[Ints]().of_bare()
    SwarmList[str]().of_object()
    SwarmList[tuple[int, ...]]().of_union()
    SwarmList[Indexed](["a", (1,)]).of_protocol()
    SwarmList[list[str]]().of_bare()  # E: Group method "of_bare" of "list | None" needs a "Iterable[list[int] | None]", not "SwarmList[list[str]]"  [swarm-container]

- case: structural_extension_needs_its_import
  files:
    - path: app/__init__.py
    - path: app/kinds.py
      content: |
        from typing import Protocol, Self, TypedDict
        from swarm_types import Group, groupmethod

        class Priced(Protocol):
            cents: int
        class Event(TypedDict):
            cents: int
        class Fee:
            cents = 0
        class Toll:
            cents = 0
            @groupmethod
            def tax(cls, tolls: Group[Self]) -> None: ...
        Row = Fee | None
    - path: app/sums.py
      content: |
        from collections.abc import Iterable, Sized
        from swarm_types import extend
        from . import kinds
        from .kinds import Event, Priced as Costly

        @extend(Costly)
        def tax(items: Iterable[Costly]) -> None: ...
        @extend(Event)
        def booked(items: Iterable[Event]) -> None: ...
        @extend(kinds.Row)
        def present(items: Iterable[kinds.Row]) -> None: ...
        @extend(Sized)
        def lengths(items: Iterable[Sized]) -> None: ...
    - path: loader.py
      content: |
        import app.sums
    - path: near.py
      content: |
        import app.kinds
        from swarm_types import SwarmList

        SwarmList[app.kinds.Toll]().tax()  # E: "Toll.tax" has the rival "app.sums.tax", and this module may hold "app.sums" or its package at run time; call Toll.tax(items), or give one another name=  [swarm-definition]
  main: |
    import loader, near
    from app.kinds import Event, Fee, Toll
    from swarm_types import SwarmList

    SwarmList[Toll]().tax()
    SwarmList[str]().tax()  # E: "SwarmList[str]" has no attribute "tax"  [attr-defined]
    SwarmList[Fee]().tax()  # E: "SwarmList[Fee]" has no attribute "tax"  [attr-defined] # N: Group method "tax" of "Priced" is an extension from another module; add "import app.sums" at the top, outside TYPE_CHECKING and not lazy, with "# noqa: F401" so that no linter removes it
    SwarmList[Event]().booked()  # E: "SwarmList[Event]" has no attribute "booked"  [attr-defined] # N: Group method "booked" of "Event" is an extension from another module; add "import app.sums" at the top, outside TYPE_CHECKING and not lazy, with "# noqa: F401" so that no linter removes it
    SwarmList[Fee]().present()  # E: "SwarmList[Fee]" has no attribute "present"  [attr-defined] # N: Group method "present" of "Fee | None" is an extension from another module; add "import app.sums" at the top, outside TYPE_CHECKING and not lazy, with "# noqa: F401" so that no linter removes it
    SwarmList[str]().lengths()  # E: "SwarmList[str]" has no attribute "lengths"  [attr-defined] # N: Group method "lengths" of "Sized" is an extension from another module; add "import app.sums" at the top, outside TYPE_CHECKING and not lazy, with "# noqa: F401" so that no linter removes it

- case: type_statements_name_what_is_extended
  skip: sys.version_info < (3, 12)
  main: |
    from collections.abc import Iterable
    from typing import Protocol, assert_type
    from swarm_types import SwarmList, extend

    class Holder[T](Protocol):
        def get(self) -> T: ...
    class Box:
        def get(self) -> int:
            return 1
    type Key = int | str
    type MaybeKey = Key | None

    @extend(MaybeKey)
    def keys[K: Key](items: Iterable[K | None]) -> list[K]:
        return [item for item in items if item is not None]
    @extend(Holder)
    def contents[T](holders: Iterable[Holder[T]]) -> list[T]:
        return [holder.get() for holder in holders]

    assert assert_type(SwarmList[str | None](["a", None]).keys(), list[str]) == ["a"]
    assert SwarmList[MaybeKey]([1]).keys() == SwarmList[Box]([Box()]).contents() == [1]

- case: mypy_and_python_agree_on_what_each_kind_of_class_declares
  main: |
    from collections.abc import Iterable
    from dataclasses import InitVar, dataclass
    from functools import cached_property
    from typing import NamedTuple, Protocol
    import attr
    import attrs
    from swarm_types import SwarmList, extend

    class Priced(Protocol):
        @property
        def cents(self) -> int: ...
    class Weighed(Protocol):
        grams: int

    @extend(Priced, name="total")
    def cents(items: Iterable[Priced]) -> str:
        return "cents"
    @extend(Weighed, name="total")
    def grams(items: Iterable[Weighed]) -> str:
        return "grams"

    @dataclass(frozen=True, slots=True)
    class Frozen:
        cents: int
    @dataclass
    class ByWeight:
        grams: InitVar[int]
        cents: int
    @attrs.define(slots=False)
    class Defined:
        cents: int
    @attr.s
    class Unannotated:
        cents = attr.ib(type=int)
    class Named(NamedTuple):
        cents: int
    class Cached:
        @cached_property
        def cents(self) -> int:
            return 1
    class Slotted:
        __slots__ = ("cents",)
        def __init__(self) -> None:
            self.cents = 1

    assert SwarmList[Frozen]().total() == SwarmList[ByWeight]().total() == "cents"
    assert SwarmList[Defined]().total() == SwarmList[Unannotated]().total() == "cents"
    assert SwarmList[Named]().total() == "cents"
    assert SwarmList[Cached]().total() == "cents"
    assert (SwarmList[Slotted]().total(), SwarmList[Weighed]().total()) == ("cents", "grams")
    assert Cached().cents == Slotted().cents
