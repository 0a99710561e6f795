"""Which of mypy's messages are about a group call or its arguments, by where they stand."""

from collections import defaultdict
from typing import NamedTuple

from mypy import errorcodes, nodes

from swarm_types_mypy import codes
from swarm_types_mypy.internals.checker import Checker
from swarm_types_mypy.internals.messages import Message
from swarm_types_mypy.internals.symbols import expressions_in
from swarm_types_mypy.model.places import Place, place_of

# An error that spans exactly a call may be about the use of its result, and not about the call. So
# for such an error, only these codes count.
_OF_THE_NAME = {
    code.code
    for code in (
        codes.ELEMENT,
        codes.CONTAINER,
        codes.DEFINITION,
        codes.INSTANCE,
        errorcodes.ATTR_DEFINED,
        errorcodes.UNION_ATTR,
    )
}
_OF_THE_CALL = _OF_THE_NAME | {
    code.code
    for code in (
        errorcodes.CALL_ARG,
        errorcodes.CALL_OVERLOAD,
        errorcodes.TYPE_VAR,
        errorcodes.MISC,
        errorcodes.OPERATOR,
    )
}


class Extent(NamedTuple):
    """Where a group call starts and ends, in the lines and columns of mypy's parser."""

    start: Place
    name_end: Place
    end: Place
    """After the arguments, if there are any."""

    def has(self, message: Message) -> bool:
        if self.name_end <= message.start and message.end <= self.end:
            return True
        if message.end == self.name_end:
            return message.code in _OF_THE_NAME
        is_whole = (message.start, message.end) == (self.start, self.end)
        return is_whole and message.code in _OF_THE_CALL


class Extents:
    """Measures the group calls of one module after another."""

    def __init__(self) -> None:
        self._chk: Checker | None = None
        self._calls: dict[tuple[str, Place], nodes.CallExpr] = {}
        self._measured: set[tuple[str, Place]] = set()

    def first_of(self, chk: Checker, node: nodes.MemberExpr) -> Extent | None:
        """Return the extent of the call of `node`, unless it has been returned before."""
        if chk != self._chk:
            self._chk, self._measured = chk, set()
            self._calls = {
                (call.callee.name, place_of(call.callee)): call
                for call in expressions_in(chk.tree)
                if isinstance(call, nodes.CallExpr) and isinstance(call.callee, nodes.MemberExpr)
            }
        key = node.name, place_of(node)
        if key in self._measured:
            return None
        self._measured.add(key)
        whole = self._calls.get(key, node)
        return Extent((whole.line, whole.column), place_of(node), place_of(whole))


def about_calls(messages: list[Message], extents: list[Extent]) -> list[Message]:
    """Return the errors among `messages` that are in one of `extents`, with their notes."""
    by_line = defaultdict(list)
    for extent in extents:
        for line in range(extent.start[0], extent.end[0] + 1):
            by_line[line].append(extent)
    failed = {
        message.start
        for message in messages
        if message.is_error and any(extent.has(message) for extent in by_line[message.line])
    }
    return [
        message
        for message in messages
        if message.start in failed
        and (not message.is_error or any(extent.has(message) for extent in by_line[message.line]))
    ]
