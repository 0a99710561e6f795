"""`Group`, the annotation for a group method's collection, as each checker and Python see it.

These definitions have a module of their own because pyright picks the last of several definitions
of a name only where that name is imported.
"""

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, Any, Final, Protocol, TypeAlias, TypeVar, Union

E = TypeVar("E")
E_contra = TypeVar("E_contra", contravariant=True)

MYPY: Final = False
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
