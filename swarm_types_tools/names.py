"""The choice of a name for generated code, so that it hides no other."""

from collections.abc import Callable
from itertools import chain, count


def free_name(is_taken: Callable[[str], bool], *wishes: str, joint: str = "") -> str:
    """Return the first of `wishes` that is free, or else the last with `joint` and a number."""
    numbered = (f"{wishes[-1]}{joint}{number}" for number in count(2))
    return next(name for name in chain(wishes, numbered) if not is_taken(name))
