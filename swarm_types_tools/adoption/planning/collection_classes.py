"""The moves out of a list subclass or a wrapper. As a swarm, the class keeps its calls."""

from mypy import nodes, types

from ..findings import ClassFinding
from ..judging.containers import is_collection
from ..judging.methods import Method
from ..program import Class, Use
from . import rebasing, relocation
from .planner import Planner
from .relocation import Receiver

_RECEIVER_NAMES = "items", "elements"


def plan(planner: Planner, finding: ClassFinding) -> None:
    for method in finding.methods:
        if planner.will_move(method.routine):
            with planner.attempt(method.routine):
                _move(planner, finding, method)


def _move(planner: Planner, finding: ClassFinding, method: Method) -> None:
    target = relocation.target_of(planner, finding, method)
    rebasing.rebase(planner, finding, method.routine, target)
    receiver = Receiver(_RECEIVER_NAMES, _annotation(planner, finding, method, target))
    move = relocation.relocate(planner, finding.cls, method, target, receiver)
    for heading in move.heading, *move.aliases:
        planner.gains.add(finding.cls, finding.element, heading.name)


def _annotation(planner: Planner, finding: ClassFinding, method: Method, target: Class) -> str:
    """Return the type of the receiver, such as `Group[Fish]`, if the method has types."""
    if not method.routine.is_annotated:
        return ""
    cls, importer = finding.cls, planner.importer
    widest = _widest(planner, finding, method)
    if widest is None:
        importer.bring(cls.name, cls.source, target)
        if not cls.info.type_vars:
            return cls.name
    container = importer.spell(widest, target) if widest else cls.name
    item = target.name
    # The method may return its elements as that variable. One in brackets is the class's own.
    if isinstance(finding.item, types.TypeVarType) and not cls.info.defn.type_args:
        item = finding.item.name
        importer.bring(item, cls.source, target)
    return f"{container}[{item}, ...]" if widest == "builtins.tuple" else f"{container}[{item}]"


def _widest(planner: Planner, finding: ClassFinding, method: Method) -> str | None:
    """Return the widest class of collections that `method` works on, unless that is its own."""
    if not all(planner.will_move(callee) for callee in method.calls):
        return None
    special_uses = method.uses - {Use.LOOPS, Use.MEASURES}
    if not special_uses:
        return "swarm_types.Swarm" if method.calls else "swarm_types.Group"
    # Only its own class has both the group methods and all else that the method may need.
    if method.calls or special_uses & {Use.DELEGATES, Use.HANDS_OVER}:
        return None
    container = finding.container
    if container is None or not _behaves_like(finding.cls.info, container):
        return None
    if special_uses == {Use.INDEXES} and container.has_base("typing.Sequence"):
        return "collections.abc.Sequence"
    return container.fullname


def _behaves_like(cls: nodes.TypeInfo, container: nodes.TypeInfo) -> bool:
    """Tell if `container` is one of Python's own, and its slices are what those of `cls` are."""
    is_standard = container.module_name in ("builtins", "collections") and is_collection(container)
    return is_standard and cls.get("__getitem__") is container.get("__getitem__")
