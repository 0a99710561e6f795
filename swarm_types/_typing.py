"""What differs between mypy, the other checkers and Python: the bases of swarms, and `Group`.

These definitions have a module of their own because pyright picks the last of several definitions
of a name only where that name is imported.
"""

from collections.abc import Collection, Iterator
from typing import (
    TYPE_CHECKING,
    Any,
    Final,
    Generic,
    Protocol,
    Self,
    TypeAlias,
    TypeVar,
    Union,
    overload,
)

E = TypeVar("E")
E_contra = TypeVar("E_contra", contravariant=True)
E_co = TypeVar("E_co", covariant=True)


class Viewable(Protocol[E_co]):
    """A collection, though it may lack `__contains__`, as a Django `QuerySet` does."""

    def __iter__(self) -> Iterator[E_co]: ...
    def __len__(self) -> int: ...


if TYPE_CHECKING:
    # At run time these would hide the storage of a subclass that lists Swarm first.
    class _Storage(Collection[E_co]):
        __slots__ = ()

        def __iter__(self) -> Iterator[E_co]: ...
        def __len__(self) -> int: ...
        def __contains__(self, item: object, /) -> bool: ...


MYPY: Final = False  # Without Final, pyrefly takes both branches.
if MYPY:

    class LazyBase(Generic[E_co]):
        __slots__ = ()

    class Base(_Storage[E_co]):
        def __new__(
            cls, items: Viewable[E_co] = ..., /, *, of: type[E_co] | None = None
        ) -> Self: ...

elif TYPE_CHECKING:
    from swarm_groups import GroupMethods

    class LazyBase(GroupMethods[E_co]): ...

    # The other checkers compare every subclass with an inherited __new__. They do not compare it
    # with an __init__ that comes after Collection in the MRO, and so after a storage such as deque.
    class _View(Generic[E_co]):
        @overload
        def __init__(
            self, items: Viewable[E_co] = ..., /, *, of: type[E_co] | None = None
        ) -> None: ...
        @overload
        def __init__(self: tuple[Any, ...] | frozenset[Any], *args: Any, **kwargs: Any) -> None: ...
        def __init__(self, *args: Any, **kwargs: Any) -> None: ...

    class Base(_Storage[E_co], _View[E_co], GroupMethods[E_co]): ...

else:
    from ._dispatch import GroupMethods

    Base = LazyBase = GroupMethods


NOT_PYRIGHT: Final = True  # ty and pyrefly know the value of a constant, and pyright does not.
if not TYPE_CHECKING:
    # Libraries that check types at run time must not refuse a receiver that mypy has accepted.
    Group = Union[Collection[E], Any]  # noqa: UP007  # With |, stubgen finds no __name__.

elif MYPY or NOT_PYRIGHT:
    Group: TypeAlias = Collection[E]

else:
    # pyright compares an override that takes Collection[Self] with the Self of the base class, and
    # rejects it. Any collection matches this protocol, so the override passes. A union with Any
    # would pass too, but the elements and the group methods would lose their types.
    class AnyGroup(Collection[E_contra], Protocol[E_contra]):
        def __iter__(self: Collection[E]) -> Iterator[E]: ...

    Group: TypeAlias = Collection[E] | AnyGroup[E]
