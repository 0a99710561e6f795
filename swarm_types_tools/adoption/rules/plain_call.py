"""Group calls on plain collections, which need compiling."""

from collections import defaultdict
from collections.abc import Iterator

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
        definition, cls = call.definition, call.cls
        assert definition and cls
        is_ignored = Code.PLAIN_CALL in chk.tree.ignored_lines.get(node.line, ())
        if call.error or is_ignored or codes.PLAIN_CALL in chk.options.disabled_error_codes:
            return
        parameter = class_parameter(chk, call.element)
        owner = parameter.name if parameter else cls.name
        direct = definition.attribute
        direct = direct if definition.is_extension else f"{owner}.{direct}"
        swarm = f"Swarm(items, of={owner})" if parameter else f"Swarm[{owner}](items)"
        fix = f"{swarm}, or as {direct}(items{'' if definition.is_property else ', ...'})"
        message = f"{subject(call)} on a plain collection needs compiling; call it on {fix}"
        finding = Finding("", node.line, Code.PLAIN_CALL, definition.name, cls.fullname, message)
        self.found[chk.tree.fullname][node.line, *place] = finding

    def find(self, source: Source) -> Iterator[Finding]:
        for (first, last, _), finding in sorted(self.found[source.tree.fullname].items()):
            if not source.silence.covers(Code.PLAIN_CALL, range(first, last + 1)):
                yield finding._replace(file=source.path)
