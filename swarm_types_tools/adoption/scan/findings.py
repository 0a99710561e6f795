"""What a scan finds."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from swarm_types_mypy.codes import PLAIN_CALL as _PLAIN_CALL


class Code(StrEnum):
    """Users' comments and tools name these."""

    SUBCLASS = "swarm-subclass"
    WRAPPER = "swarm-wrapper"
    STATIC_HELPER = "swarm-static-helper"
    FUNCTION = "swarm-function"
    PLAIN_CALL = _PLAIN_CALL.code


class Move(NamedTuple):
    """One function or method that could be a group method."""

    name: str
    line: int
    lines: int
    form: str
    """What to write for it."""


class Finding(NamedTuple):
    file: str
    line: int
    code: Code
    name: str
    element: str
    """The full name of the element class."""
    message: str
    moves: Sequence[Move] = ()
