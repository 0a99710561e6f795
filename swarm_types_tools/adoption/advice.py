"""What `scan` says of a finding. It gives a form to write only for a move that is in the plan."""

from .findings import ClassFinding, Finding, HelperFinding
from .plan import Move, Plan
from .program import Routine


def message(finding: Finding, plan: Plan) -> str:
    parts = [finding.summary]
    moves = [plan.moves[one] for one in in_order(finding) if one in plan.moves]
    if moves and isinstance(finding, ClassFinding):
        parts.append(_for_class(finding, moves, plan))
    elif moves:
        parts.append(_for_helper(moves[0]))
    for reason, routines in _left_by_reason(finding, plan).items():
        subject = "it" if isinstance(finding, HelperFinding) else _listed(routines)
        parts.append(f"{subject} {'stays' if len(routines) == 1 else 'stay'}: {reason}")
    return "; ".join(parts)


def in_order(finding: Finding) -> list[Routine]:
    return sorted(finding.routines, key=lambda routine: routine.line)


def form(move: Move) -> str:
    """Return the decorators and the start of the def, on one line."""
    decorators = " ".join(f"@{decorator}" for decorator in move.heading.decorators)
    if move.routine.owner is None:
        return decorators
    keyword = "async def" if move.routine.is_async else "def"
    annotation = f": {move.receiver_annotation}" if move.receiver_annotation else ""
    rest = ", ..." if move.routine.has_arguments else ""
    parameters = f"{move.cls}, {move.receiver}{annotation}{rest}"
    return f"{decorators} {keyword} {move.heading.attribute}({parameters})"


def new_call(move: Move) -> str:
    """Return the call that a helper allows once it is a group method."""
    rest = "..." if move.routine.has_arguments else ""
    return f"Swarm[{move.element.name}]({move.receiver}).{move.heading.name}({rest})"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def _for_helper(move: Move) -> str:
    what = f"write it as {form(move)}" if move.routine.owner else f"write {form(move)} above it"
    return f"{what}, to allow {new_call(move)}"


def _for_class(finding: ClassFinding, moves: list[Move], plan: Plan) -> str:
    names = _listed([move.routine for move in moves])
    advice = f'move {names} to "{finding.element.name}", as in {form(moves[0])}'
    if finding.cls in plan.removed:
        return f"{advice}, and use a SwarmManager in place of the class"
    base = plan.bases.get(finding.cls)
    if base is None:
        return advice
    if base.replaces:
        return f"{advice}, and change its base to {base.text}"
    if base.late_lookup:
        lookup = f"a classmethod __element_type__ that returns {finding.element.name}"
        return f"{advice}, and add the base {base.text}, with {lookup}"
    return f"{advice}, and add the base {base.text}"


def _left_by_reason(finding: Finding, plan: Plan) -> dict[str, list[Routine]]:
    found: dict[str, list[Routine]] = {}
    for routine in in_order(finding):
        if routine in plan.left:
            found.setdefault(plan.left[routine], []).append(routine)
    return found


def _listed(routines: list[Routine]) -> str:
    names = [f'"{routine.name}"' for routine in routines]
    if len(names) > 3:
        names[2:] = [f"{len(names) - 2} more"]
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last
