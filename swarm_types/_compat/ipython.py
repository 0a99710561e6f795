"""IPython's autoreload gives an old class each new classmethod, bound to the new class."""

from collections.abc import Iterator
from types import MethodType


def reloaded_methods(cls: type) -> Iterator[tuple[str, type]]:
    """Yield the name of each classmethod that a reload has added to `cls`, and the new class."""
    for attribute, value in list(vars(cls).items()):
        newer = value.__self__ if type(value) is MethodType else None
        if isinstance(newer, type) and newer.__qualname__ == cls.__qualname__:
            yield attribute, newer
