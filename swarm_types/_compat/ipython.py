"""IPython's autoreload and its pretty printer, which work without our extension."""

from collections.abc import Iterator
from types import MethodType
from typing import Any


def reloaded_methods(cls: type) -> Iterator[tuple[str, type]]:
    """Yield the name of each classmethod that a reload has added to `cls`, and the new class.

    autoreload gives an old class each new classmethod, bound to the new class.
    """
    for attribute, value in list(vars(cls).items()):
        newer = value.__self__ if type(value) is MethodType else None
        if isinstance(newer, type) and newer.__qualname__ == cls.__qualname__:
            yield attribute, newer


def print_call(printer: Any, title: str, argument: object) -> None:
    """Print `title(argument)`, with any further lines of the argument under its first."""
    with printer.group(len(title) + 1, f"{title}(", ")"):
        if argument is ...:
            printer.text("...")
        else:
            printer.pretty(argument)
