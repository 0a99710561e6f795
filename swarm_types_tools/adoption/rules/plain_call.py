"""Group calls on plain collections, which need compiling."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from mypy import nodes

from swarm_types_mypy import codes
from swarm_types_mypy.internals.checker import Checker
from swarm_types_mypy.model.places import Place
from swarm_types_mypy.uses.calls import GroupCall, class_parameter, subject
from swarm_types_mypy.uses.listener import Listener

from ..findings import Finding
from ..program import Code, Source


class CallLog(Listener):
    """Takes the calls in place of the plugin's notes."""

    def __init__(self) -> None:
        self.found: dict[str, dict[tuple[int, ...], Finding]] = defaultdict(dict)
        """By module, then by place: mypy may check a place more than once."""

    def plain_call(
        self, chk: Checker, call: GroupCall, node: nodes.MemberExpr, place: Place
    ) -> None:
        assert call.definition and call.cls
        if call.error or _is_turned_off(chk, node.line):
            return
        message = f"{subject(call)} on a plain collection needs compiling; {_fix(chk, call)}"
        finding = Finding("", node.line, Code.PLAIN_CALL, call.definition.name, call.cls, message)
        self.found[chk.tree.fullname][node.line, *place] = finding

    def find(self, source: Source) -> Iterator[Finding]:
        for (first, last, _), finding in sorted(self.found[source.name].items()):
            if not source.silence.covers(Code.PLAIN_CALL, range(first, last + 1)):
                yield replace(finding, file=source.path)


def _is_turned_off(chk: Checker, line: int) -> bool:
    is_ignored = Code.PLAIN_CALL in chk.tree.ignored_lines.get(line, ())
    return is_ignored or codes.PLAIN_CALL in chk.options.disabled_error_codes


def _fix(chk: Checker, call: GroupCall) -> str:
    """Return the two ways to make the call without compiling."""
    definition = call.definition
    assert definition and call.cls
    # In a classmethod, `cls` may be a subclass.
    if parameter := class_parameter(chk, call.element):
        owner, swarm = parameter.name, f"Swarm(items, of={parameter.name})"
    else:
        owner, swarm = call.cls.name, f"Swarm[{call.cls.name}](items)"
    prefix = "" if definition.is_extension else f"{owner}."
    arguments = "items" if definition.is_property else "items, ..."
    return f"call it on {swarm}, or as {prefix}{definition.attribute}({arguments})"
