"""What the compiler learns of one file, and the notes in which that travels.

mypy caches a module's notes, and drops them exactly when it must check the module again. So there
is no second cache to fall out of step.
"""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from mypy.errorcodes import UNUSED_IGNORE, ErrorCode

from swarm_types_mypy.internals.messages import Message

from ..plans.plan import Site
from .doubts import Cause, Doubt
from .extents import Extent, about_calls
from .written import Written

_CATEGORY = "swarm-types"
SITE = ErrorCode("swarm-site", "A call to compile; the text is its site", _CATEGORY)
CALL = ErrorCode("swarm-call", "Any group call; the text is its extent", _CATEGORY)
DOUBT = ErrorCode("swarm-doubt", "An unknown receiver; the text says why", _CATEGORY)
MODULE = ErrorCode("swarm-module", "A checked module; the text is its summary", _CATEGORY)
# These messages are never printed. "Unused ignore" is among them because no call gets the
# swarm-plain-call note here, so a comment that hides that note would be reported.
_UNSAID = SITE.code, CALL.code, DOUBT.code, MODULE.code, UNUSED_IGNORE.code


class Summary(NamedTuple):
    """What one module says about group methods, beyond its sites.

    It does not depend on which names are those of group methods. Any module may define one, and
    mypy checks a module again only for a change in those that it imports.
    """

    definitions: list[Written]
    untyped: dict[str, dict[str, list[tuple[int, int]]]]
    """The places of the attributes that mypy cannot rule out as group calls: by name and reason."""
    copied: list[str]
    """The names for which skipped code was checked. That is too slow to do for every name."""
    unfound: Sequence[str] = ()
    """The modules that skipped code imports, and that the project did not have."""


class Report(NamedTuple):
    """What mypy has said of one file."""

    sites: list[Site]
    summary: Summary
    messages: list[Message]
    failed_calls: list[Message]
    """Those of `messages` that are about a group call, and so count even where others do not."""
    doubts: list[Doubt]


NOTHING = Report([], Summary([], {}, []), [], [], [])


def sort_out(said: list[Message]) -> Report:
    def recorded(code: ErrorCode) -> Iterator[Any]:
        return (json.loads(note.text) for note in said if note.code == code.code)

    messages = [message for message in said if message.code not in _UNSAID]
    has_errors = any(message.is_error for message in messages)
    extents = [Extent(*map(tuple, fields)) for fields in recorded(CALL)] if has_errors else []
    definitions, *rest = next(recorded(MODULE), NOTHING.summary)
    return Report(
        [Site._make(map(_as_before, fields)) for fields in recorded(SITE)],
        Summary([Written(*fields) for fields in definitions], *rest),
        messages,
        about_calls(messages, extents),
        [Doubt(tuple(end), name, Cause(why), origin) for end, name, why, origin in recorded(DOUBT)],
    )


def _as_before(field: Any) -> Any:
    """JSON turns a tuple into a list."""
    return tuple(field) if isinstance(field, list) else field
