"""A bound group method that keeps its definition when it is copied or pickled.

A real bound method is copied and pickled as an attribute of its receiver. But a plain collection
has no such attribute, and a name with rivals may mean another definition elsewhere.
"""

from functools import partial
from types import MethodType
from typing import Any


class Reference(partial[Any]):
    # `Reference(function, receiver)` acts as `MethodType(function, receiver)`. It is a `partial`
    # because C code makes and calls one, which is much faster.

    __slots__ = ()
    # `help` reads the docstring without asking `__getattribute__`.
    __doc__ = property(lambda self: _bound(self).__doc__)

    def __getattribute__(self, name: str) -> Any:
        # `inspect` reads the first three from anything that is a partial.
        if name in ("func", "args", "keywords", "__reduce_ex__"):
            return super().__getattribute__(name)
        return getattr(_bound(self), name)

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        bound = _bound(self)
        return partial, (bound.__func__, bound.__self__)

    def __eq__(self, other: object) -> bool:
        return _bound(self) == (_bound(other) if type(other) is Reference else other)

    def __hash__(self) -> int:
        return hash(_bound(self))

    def __repr__(self) -> str:
        return repr(_bound(self))


def _bound(reference: Reference) -> MethodType:
    return MethodType(reference.func, *reference.args)
