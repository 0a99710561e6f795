"""One file for each kind of finding, with a function `find`. Here are the messages they share."""

from ..findings import Finding, Move
from ..program import Class, Code


def helper_finding(code: Code, kind: str, move: Move, advice: str) -> Finding:
    helper, element = move.routine, move.element
    message = f'{kind} "{helper.label}" takes a collection of "{element.name}"; {advice}'
    place = helper.source.path, helper.line, code, helper.label, element.fullname
    return Finding(*place, f"{message}, to allow {move.new_call}", [move])


def class_finding(
    code: Code, cls: Class, kind: str, moves: list[Move], then: str, staying: dict[str, str]
) -> Finding:
    first, *_ = in_order = sorted(moves, key=lambda move: move.routine.line)
    names, element = [f'"{move.routine.name}"' for move in in_order], first.element
    *names, last = names if len(names) < 4 else [*names[:2], f"{len(names) - 2} more"]
    listed = f"{', '.join(names)} and {last}" if names else last
    message = f'Class "{cls.name}" {kind} of "{element.name}"; move {listed} to "{element.name}"'
    others = [(cls.methods[name], why) for name, why in staying.items() if name[-2:] != "__"]
    place = cls.source.path, cls.line, code, cls.name, element.fullname
    return Finding(*place, f"{message}, as in {first.form}{then}", moves, others)
