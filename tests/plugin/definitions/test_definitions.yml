- case: malformed_group_methods
  main: |
    from collections.abc import Callable, Collection
    from typing import Protocol, Self, TypeVar, overload
    from swarm_types import Group, group

    T = TypeVar("T")
    NAME = "total"

    def logged(method: T) -> T:
        return method

    @group
    def outside(school: list[int]) -> None: ...  # E: @group marks a method; for the function "outside", use @extend  [swarm-definition]

    class Shark: ...

    class Fish:
        @group
        def no_classmethod(self, school: Group[Self]) -> None: ...  # E: Group method "no_classmethod" needs @groupmethod, or else @group, then @classmethod, above any other decorator  [swarm-definition]
        @classmethod
        @group
        def upside_down(cls, school: Group[Self]) -> None: ...  # E: Group method "upside_down" needs @group, then @classmethod, above any other decorator  [swarm-definition]
        @group
        @logged
        @classmethod
        def wrapped(cls, school: Group[Self]) -> None: ...  # E: Group method "wrapped" needs @group, then @classmethod, above any other decorator  [swarm-definition]
        @group
        @classmethod
        def no_collection(cls, *, school: Group[Self]) -> None: ...  # E: Group method "no_collection" has no parameter for its collection; write def no_collection(cls, items, ...)  [swarm-definition]
        @group
        @classmethod
        def no_collection_either(cls, size: int) -> None: ...  # E: Group method "no_collection_either" of "Fish" must take a collection of "Fish" first, not "int"; annotate it as "Group[Self]"  [swarm-definition]
        @group
        @classmethod
        def of_sharks(cls, sharks: Collection[Shark]) -> None: ...  # E: Group method "of_sharks" of "Fish" must take a collection of "Fish" first, not "Collection[Shark]"; annotate it as "Group[Self]"  [swarm-definition]
        @group
        @classmethod
        def __call__(cls, school: Group[Self]) -> None: ...  # E: A group method cannot be named "__call__", as Python gives names that start with two underscores its own meaning; pass one like name="total"  [swarm-definition]
        @group(name=NAME)
        @classmethod
        def computed(cls, school: Group[Self]) -> None: ...  # E: name= takes an identifier in a string literal, as in name="total"  [swarm-definition]
        @group(property=bool(1))
        @classmethod
        def computed_too(cls, school: Group[Self]) -> None: ...  # E: property= takes True or False, written out  [swarm-definition]
        @group(property=True)
        @classmethod
        def weight(cls, school: Group[Self], unit: str) -> None: ...  # E: Group method "weight" of "Fish" is a property, so it cannot need arguments; remove property=True  [swarm-definition]
        @overload
        @group
        @classmethod
        def pick(cls, school: Group[Self]) -> None: ...
        @overload
        @group
        @classmethod
        def pick(cls, school: Group[Self], key: int) -> None: ...
        @classmethod
        def pick(cls, school: Group[Self], key: int = 0) -> None: ...  # E: The implementation of "pick" needs @group too, as Python drops the overloads  [swarm-definition]

    class Swimmer(Protocol):
        @group
        @classmethod
        def race(cls, swimmers: Group[Self]) -> None: ...  # E: Group method "race" cannot stand in a Protocol, as the values of a Protocol need not inherit it; make it a function under @extend(Swimmer)  [swarm-definition]

    assert logged(NAME) == "total"

- case: a_name_has_one_family
  main: |
    from collections.abc import Sequence
    from typing import Self
    from swarm_types import Group, Swarm, group

    class Fish:
        @group(name="css")
        @classmethod
        def css_all(cls, school: Group[Self]) -> None: ...
        @group(name="css")
        @classmethod
        def css_again(cls, school: Group[Self]) -> None: ...  # E: Group method "css" of "Fish" has two unrelated definitions, "Fish.css_all" and "Fish.css_again"; give one another name=  [swarm-definition]

    class Bird:
        @group(name="song")
        @classmethod
        def chorus(cls, flock: Group[Self]) -> None: ...
        @group
        @classmethod
        def size(cls, flock: Group[Self]) -> int:
            return 0
        @group
        @classmethod
        def fly(cls, flock: Group[Self]) -> None: ...

    class Gull(Bird):
        @group
        @classmethod
        def chorus(cls, flock: Group[Self]) -> None: ...  # E: "Gull.chorus" must keep name="song" from "Bird.chorus"  [swarm-definition]
        @group(property=True)
        @classmethod
        def size(cls, flock: Group[Self]) -> int:  # E: "Gull.size" must keep property=False from "Bird.size"  [swarm-definition]
            return 0
        @group
        @classmethod
        def fly(cls, flock: Sequence[Self]) -> None: ...  # E: Argument 1 of "fly" is incompatible with supertype "Bird"; supertype defines the argument type as "Collection[Gull]"  [override]  # N: This violates the Liskov substitution principle  # N: See https://mypy.readthedocs.io/en/stable/common_issues.html#incompatible-overrides

    class Singer:
        @group
        @classmethod
        def song(cls, choir: Group[Self]) -> None: ...

    class Lark(Bird, Singer): ...  # E: Group method "song" of "Lark" has two unrelated definitions, "Singer.song" and "Bird.chorus"; give one another name=  [swarm-definition]

    def sing(larks: "Swarm[Lark]") -> None:
        larks.song()  # E: Group method "song" of "Lark" has two unrelated definitions, "Singer.song" and "Bird.chorus"; give one another name=  [swarm-definition]

    assert Swarm[Bird]([]).size() == 0

- case: extensions_are_inherited_and_overridden
  files:
    - path: paths.py
      content: |
        from collections.abc import Collection, Iterable
        from pathlib import Path, PurePath
        from typing import TypeVar
        import swarm_types as st

        P = TypeVar("P", bound=PurePath)

        @st.extend(PurePath)
        def shortest(paths: Iterable[P]) -> P:
            return min(paths, key=lambda path: len(path.parts))

        @st.extend(PurePath, name="kind", property=True)
        def pure_kind(paths: Collection[PurePath]) -> object:
            return "pure"

        @st.extend(Path, overrides=pure_kind)
        def real_kind(paths: Collection[Path]) -> str:
            return "real"
  main: |
    from pathlib import Path, PurePath
    from typing import assert_type
    from swarm_types import Swarm, SwarmList

    def late() -> object:
        import paths
        return Swarm[PurePath]([]).kind
    assert late() == "pure"

    from paths import shortest

    real = SwarmList[Path]([Path("a/b"), Path("c")])
    upcast: Swarm[PurePath] = real
    assert assert_type(real.shortest(), Path) == shortest(real) == Path("c")
    assert assert_type(real.kind, str) == "real"
    assert assert_type(upcast.kind, object) == "real"

- case: extension_needs_its_import
  files:
    - path: money.py
      content: |
        from collections.abc import Iterable
        from decimal import Decimal
        from swarm_types import extend

        @extend(Decimal)
        def total(amounts: Iterable[Decimal]) -> Decimal:
            return sum(amounts, Decimal())
    - path: report.py
      content: |
        from decimal import Decimal
        from swarm_types import Swarm

        def unrelated(amounts: Swarm[Decimal], counts: Swarm[int]) -> None:
            amounts.total()  # E: "Swarm[Decimal]" has no attribute "total"  [attr-defined]  # N: Group method "total" of "Decimal" is an extension from another module; add "import money" at the top, outside TYPE_CHECKING and not lazy, with "# noqa: F401" so that no linter removes it
            counts.total()  # E: "Swarm[int]" has no attribute "total"  [attr-defined]
            amounts.total()  # type: ignore[attr-defined]
  main: |
    from decimal import Decimal
    from typing import TYPE_CHECKING
    from swarm_types import Swarm
    import report
    if TYPE_CHECKING:
        import money  # Never runs: it is under TYPE_CHECKING.

    def early(amounts: Swarm[Decimal]) -> None:
        amounts.total()  # E: "Swarm[Decimal]" has no attribute "total"  [attr-defined]  # N: Group method "total" of "Decimal" is an extension from another module; add "import money" at the top, outside TYPE_CHECKING and not lazy, with "# noqa: F401" so that no linter removes it

    def late(amounts: Swarm[Decimal]) -> None:
        import money
        amounts.total()
        Decimal().total()  # E: Group method "total" needs a collection, not one "Decimal"; call it on one, as in Swarm[Decimal]([item]).total  [swarm-instance]

    late(Swarm[Decimal]([Decimal(1)]))

- case: malformed_extensions
  main: |
    from collections.abc import Collection, Sequence, Sized
    from functools import cache
    from typing import Self
    from swarm_types import Group, extend, group

    class Fish:
        @group
        @classmethod
        def size(cls, school: Group[Self]) -> None: ...
    class Herring(Fish): ...
    class Cod(Fish): ...
    class Sole(Fish): ...
    class Shark: ...

    @extend(Sequence)
    def longest(items: list[Sized]) -> None: ...  # E: Cannot extend "Sequence", as its subtypes need not be its subclasses; extend a union of concrete classes, or a Protocol with the members that you use  [swarm-definition]
    @extend(Fish)
    def of_sharks(sharks: list[Shark]) -> None: ...  # E: Group method "of_sharks" of "Fish" must take a collection of "Fish" first, not "list[Shark]"; annotate it as "Collection[Fish]"  [swarm-definition]
    @extend(Fish)
    def of_nothing() -> None: ...  # E: Group method "of_nothing" has no parameter for its collection; write def of_nothing(items, ...)  [swarm-definition]
    @cache
    @extend(Fish)
    def cached(school: tuple[Fish, ...]) -> None: ...  # E: Extension "cached" needs @extend above any other decorator  [swarm-definition]
    @extend(Herring)
    def size(school: list[Herring]) -> None: ...  # E: Group method "size" of "Herring" has two unrelated definitions, "Fish.size" and "main.size"; give one another name=  [swarm-definition]

    @extend(Fish)
    def total(school: Collection[Fish], start: int = 0) -> int:
        return start
    @extend(Herring, name="total")
    def unrelated(school: Collection[Herring], start: int = 0) -> int:  # E: Group method "total" of "Herring" has two unrelated definitions, "main.total" and "main.unrelated"; give one overrides= or another name=  [swarm-definition]
        return start
    @extend(Cod, overrides=total)
    def fewer_arguments(school: Collection[Cod]) -> int:  # E: Signature of "main.fewer_arguments" incompatible with "main.total", which it overrides  [swarm-definition]
        return 0
    @extend(Sole, overrides=total)
    def fewer_containers(school: Sequence[Sole], start: int = 0) -> int:  # E: Signature of "main.fewer_containers" incompatible with "main.total", which it overrides  [swarm-definition]
        return start
    @extend(Shark, overrides=total)
    def no_heir(sharks: Collection[Shark], start: int = 0) -> int:  # E: overrides= takes a function that extends a base class of "Shark", or what that fits, as in overrides=total  [swarm-definition]
        return start
    @extend(Sole, overrides=total, name="sum")
    def renamed(school: Collection[Sole], start: int = 0) -> int:  # E: "main.renamed" must keep name="total" from "main.total"  [swarm-definition]
        return start

    def local() -> None:
        @extend(Fish)
        def inner(school: list[Fish]) -> None: ...  # E: Extension "inner" must stand at the top level of a module, so that an import defines it; in a class, use @groupmethod  [swarm-definition]

    assert total([], 2) == 2

- case: override_of_an_extension_serves_all_that_it_replaces
  main: |
    from collections.abc import Collection
    from swarm_types import SwarmList, extend

    class Fish: ...
    class Herring(Fish): ...
    class Kipper(Herring): ...
    class Smoked(Fish): ...
    class Bloater(Smoked, Herring): ...
    class Buckling(Herring, Smoked): ...

    @extend(Fish)
    def total(school: Collection[Fish]) -> object:
        return 0
    @extend(Herring, overrides=total)
    def narrower(school: Collection[Herring]) -> int:
        return 0
    @extend(Kipper, overrides=total)
    def skips_one(school: Collection[Kipper]) -> str:  # E: Signature of "main.skips_one" incompatible with "main.narrower", which it overrides  [swarm-definition]
        return ""
    @extend(Smoked, overrides=total)
    def beside(school: Collection[Smoked]) -> object:
        return ""

    SwarmList[Buckling]()
    SwarmList[Bloater]()  # E: For "Bloater", "main.beside" runs in place of "main.narrower", with which it is incompatible; override "total" for "Bloater"  [swarm-definition]

    @extend(Fish)
    def order(school: list[Fish]) -> None: ...
    @extend(Herring, overrides=order)
    def sort_herrings(school: list[Herring]) -> None: ...
    @extend(Smoked, overrides=order)
    def sort_smoked(school: list[Smoked]) -> None: ...
    @extend(Kipper, overrides=order)
    def sort_kippers(school: list[Kipper]) -> int:  # E: Signature of "main.sort_kippers" incompatible with "main.sort_herrings", which it overrides  [swarm-definition]
        return 0

    class Cod(Fish): ...
    @extend(Cod, overrides=total)
    def once(school: Collection[Cod]) -> None: ...
    @extend(Cod, overrides=total)
    def twice(school: Collection[Cod]) -> None: ...  # E: Group method "total" of "Cod" has two overrides, "main.once" and "main.twice"; remove one  [swarm-definition]

    assert (SwarmList[Buckling]().total(), SwarmList[Smoked]().total(), total([])) == (0, "", 0)

- case: overrides_from_several_modules_are_compared_nearest_first
  files:
    - path: sea.py
      content: |
        from collections.abc import Collection
        from swarm_types import extend
        class Fish: ...
        class Herring(Fish): ...
        class Kipper(Herring): ...
        class Cod(Fish): ...
        class Skrei(Cod): ...
        @extend(Fish)
        def total(school: Collection[Fish]) -> object: ...
        @extend(Kipper, overrides=total)
        def kippers(school: Collection[Kipper]) -> None: ...
    - path: skrei.py
      content: |
        from collections.abc import Collection
        from swarm_types import extend
        from sea import Skrei, total
        @extend(Skrei, overrides=total)
        def skreis(school: Collection[Skrei]) -> None: ...
    - path: between.py
      content: |
        from collections.abc import Collection
        from swarm_types import extend
        from sea import Cod, Herring, total
        @extend(Herring, overrides=total)
        def herrings(school: Collection[Herring], extra: int = 0) -> None: ...  # E: Signature of "between.herrings" incompatible with "sea.kippers", which overrides it for "Kipper"  [swarm-definition]
        @extend(Cod, overrides=total)
        def cods(school: Collection[Cod], extra: int = 0) -> None: ...
  main: |
    from swarm_types import SwarmList
    from sea import Cod, Kipper, Skrei
    import between
    import skrei

    SwarmList[Cod]()
    SwarmList[Kipper]()
    SwarmList[Skrei]()  # E: For "Skrei", "skrei.skreis" runs in place of "between.cods", with which it is incompatible; make it take every call that the other takes  [swarm-definition]

- case: nearer_override_from_a_module_imported_indirectly_is_no_error
  mypy_config: |
    enable_error_code = deprecated
  files:
    - path: sea.py
      content: |
        class Fish: ...
        class Herring(Fish): ...
        class Smoked: ...
        class Kipper(Smoked, Herring): ...
        class Salted(Fish): ...
        class Bloater(Kipper, Salted): ...
    - path: sums.py
      content: |
        from collections.abc import Collection
        from swarm_types import extend
        from sea import Fish, Kipper
        @extend(Fish)
        def total(school: Collection[Fish]) -> object:
            return "fish"
        @extend(Kipper, overrides=total)
        def kippers(school: Collection[Kipper]) -> str:
            return "kippers"
    - path: between.py
      content: |
        from collections.abc import Collection
        from typing_extensions import deprecated
        from swarm_types import Swarm, extend
        from sea import Fish, Herring, Salted
        from sums import total
        @extend(Herring, overrides=total)
        def herrings(school: Collection[Herring]) -> object:
            return "herrings"
        @extend(Salted, overrides=total)
        @deprecated("Only a call of it is a use")
        def salted(school: Collection[Salted]) -> object:
            return "salted"
        def total_of(school: Swarm[Fish]) -> object:
            return school.total()
  main: |
    from swarm_types import SwarmList
    from sea import Bloater, Fish, Herring, Kipper, Salted
    import between

    assert SwarmList[Kipper]().total() == "kippers"
    assert SwarmList[Bloater]().total() == "kippers"
    assert SwarmList[Herring]().total() == "herrings"
    assert between.total_of(SwarmList[Salted]()) == "salted"
    assert between.total_of(SwarmList[Fish]()) == "fish"

- case: clash_is_reported_where_both_definitions_are_first_seen
  files:
    - path: sea.py
      content: |
        from typing import Self
        from swarm_types import Group, group
        class Fish: ...
        class Herring(Fish):
            @group
            @classmethod
            def size(cls, school: Group[Self]) -> None: ...
    - path: left.py
      content: |
        from swarm_types import extend
        @extend(int)
        def total(numbers: list[int]) -> None: ...
    - path: right.py
      content: |
        from swarm_types import extend
        @extend(bool)
        def total(flags: list[bool]) -> None: ...
    - path: reverse.py
      content: |
        import right
        import left  # E: Group method "total" of "bool" has two unrelated definitions, "left.total" and "right.total"; give one overrides= or another name=  [swarm-definition]
  main: |
    from swarm_types import extend
    from sea import Fish
    import reverse
    import left
    import right  # E: Group method "total" of "bool" has two unrelated definitions, "left.total" and "right.total"; give one overrides= or another name=  [swarm-definition]

    @extend(Fish)
    def size(school: list[Fish]) -> None: ...  # E: Group method "size" of "Herring" has two unrelated definitions, "main.size" and "Herring.size"; give one another name=  [swarm-definition]

- case: definition_that_would_not_run
  main: |
    from typing import TYPE_CHECKING, Self
    from swarm_types import Group, extend, group

    class Fish:
        @group
        @classmethod
        def hide(cls, school: Group[Self]) -> None: ...
    class Shy:
        def hide(self, school: object) -> None: ...
    class Bold:
        @classmethod
        def hide(cls, school: object) -> None: ...

    class Eel(Shy, Fish): ...  # E: "Shy.hide" hides the group method "Fish.hide" in "Eel"; make it a classmethod, or rename one  [swarm-definition]
    class Cod(Bold, Fish): ...

    if TYPE_CHECKING:
        @extend(Fish)
        def total(school: list[Fish]) -> None: ...  # E: Extension "total" never runs; move it out of "if TYPE_CHECKING"  [swarm-definition]

- case: override_of_an_extension_is_checked_through_unions_and_decorators
  main: |
    from collections.abc import Sequence
    from functools import cache
    from swarm_types import Swarm, extend

    class Fish: ...
    class Herring(Fish): ...
    class Cod(Fish): ...

    @extend(Fish)
    def total(school: Sequence[Fish] | Swarm[Fish]) -> int:
        return 0
    @extend(Herring, overrides=total)
    def of_herrings(school: Sequence[Herring]) -> int:  # E: Signature of "main.of_herrings" incompatible with "main.total", which it overrides  [swarm-definition]
        return 0
    @extend(Cod, overrides=total)
    @cache
    def of_cod(school: object) -> str:  # E: Signature of "main.of_cod" incompatible with "main.total", which it overrides  [swarm-definition]
        return ""

    assert Swarm[Fish]([]).total() == 0

- case: override_for_a_base_below_that_for_its_subclass
  main: |
    from collections.abc import Callable, Iterable
    from typing import TypeVar
    from swarm_types import Swarm, extend

    F = TypeVar("F", bound=Callable[..., object])
    def logged(function: F) -> F: return function

    class Coin: ...
    class Cent(Coin): ...
    class OldCent(Cent): ...

    @extend(Coin)
    def worth(coins: Iterable[Coin]) -> int: return 0
    @extend(OldCent, overrides=worth)
    def of_old_cents(coins: Iterable[OldCent]) -> int: return 0
    @extend(Cent, overrides=worth)
    @logged
    def of_cents(coins: Iterable[Cent], rate: int = 1) -> int: return 0  # E: Signature of "main.of_cents" incompatible with "main.of_old_cents", which overrides it for "OldCent"  [swarm-definition]

    assert Swarm[Coin]([]).worth() == Swarm[OldCent]([]).worth() == 0
    assert logged(worth) is worth

- case: name_that_a_fitting_container_has_is_refused
  main: |
    from collections import deque
    from collections.abc import Iterable, Iterator, Sequence, Set
    from functools import cache
    from typing import Any, Self
    from swarm_types import Group, Swarm, SwarmList, SwarmSet, SwarmTuple, extend, group

    class Cheque:
        @group
        @classmethod
        def clear(cls, batch: Group[Self]) -> None: ...  # E: Group method "clear" of "Cheque" is hidden by "list.clear", which would run in its place; give it another name, as with name="clear_all"  [swarm-definition]
        @group(name="discard")
        @classmethod
        def drop(cls, batch: Iterable[Self]) -> None: ...  # E: Group method "discard" of "Cheque" is hidden by "set.discard", which would run in its place; give it another name, as with name="discard_all"  [swarm-definition]
        @group
        @classmethod
        def sort(cls, batch: Swarm[Self]) -> None: ...  # E: Group method "sort" of "Cheque" is hidden by "list.sort", which would run in its place; give it another name, as with name="sort_all"  [swarm-definition]
        @group
        @classmethod
        def update(cls, batch: tuple[Self, ...] | SwarmSet[Self]) -> None: ...  # E: Group method "update" of "Cheque" is hidden by "set.update", which would run in its place; give it another name, as with name="update_all"  [swarm-definition]
        @group
        @classmethod
        def pop(cls, batch: Any) -> None: ...  # E: Group method "pop" of "Cheque" is hidden by "list.pop", which would run in its place; give it another name, as with name="pop_all"  [swarm-definition]
        @group
        @classmethod
        def rotate(cls, batch: deque[Self]) -> None: ...  # E: Group method "rotate" of "Cheque" is hidden by "deque.rotate", which would run in its place; give it another name, as with name="rotate_all"  [swarm-definition]

        @group
        @classmethod
        def add(cls, batch: Sequence[Self]) -> int: return 1
        @group
        @classmethod
        def reverse(cls, batch: Set[Self]) -> int: return 2
        @group
        @classmethod
        def copy(cls, batch: SwarmTuple[Self]) -> int: return 3
        @group
        @classmethod
        def get(cls, batch: Group[Self]) -> int: return 4
        @group(name="cash")
        @classmethod
        def remove(cls, batch: Group[Self]) -> int: return 5

    @extend(Cheque)
    def count(batch: Iterable[Cheque]) -> None: ...  # E: Group method "count" of "Cheque" is hidden by "list.count", which would run in its place; give it another name, as with name="count_all"  [swarm-definition]
    @extend(Cheque)
    @cache
    def index(batch: Sequence[Cheque]) -> None: ...  # E: Group method "index" of "Cheque" is hidden by "list.index", which would run in its place; give it another name, as with name="index_all"  [swarm-definition]
    @extend(Cheque)
    def insert(batch: Iterator[Cheque]) -> int: return 6

    batch = SwarmList[Cheque]()
    assert (batch.add(), SwarmSet[Cheque]().reverse(), SwarmTuple[Cheque]().copy()) == (1, 2, 3)
    assert (batch.get(), batch.cash(), insert(iter(batch))) == (4, 5, 6)
