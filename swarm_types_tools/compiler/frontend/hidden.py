"""Group calls that a missing package or stub may hide, in the isolated build of a wheel.

mypy takes what it cannot import for `Any`, while the project's own mypy may have a type. The wheel
would then run another method than the project does, or none.
"""

import sys
from collections.abc import Collection, Container, Iterator
from importlib.util import find_spec
from typing import NamedTuple

from mypy import nodes, types
from mypy.errorcodes import IMPORT_NOT_FOUND, IMPORT_UNTYPED

from swarm_types_mypy.internals.checker import Checker
from swarm_types_mypy.internals.library import Module
from swarm_types_mypy.internals.messages import Message
from swarm_types_mypy.model import elements

from ..plans.plan import shown
from .attributes import imported_modules, names_module

_MEANT = types.TypeOfAny.explicit, types.TypeOfAny.unannotated
"""The project's own mypy has these kinds of `Any` too."""
_UNKNOWN_BASE = types.AnyType(types.TypeOfAny.from_unimported_type)


class Doubt(NamedTuple):
    """An attribute of a value, or of a collection of values, whose type mypy does not know."""

    line: int
    name: str
    origin: str
    """The package that the type comes from, if this module imports it."""
    is_imported: bool
    """Whether mypy knows that the type comes from an import."""
    is_lacking: bool
    """Whether it stands on a collection that lacks it."""


class Missing(NamedTuple):
    """The top-level packages of the imports that mypy has no types for."""

    untyped: set[str]
    reported: set[str]
    """Those that mypy reports. Of any other, the project says that its own mypy lacks it too."""
    absent: set[str]
    """Those of `reported` that are not installed. They may define group methods."""


def doubts(chk: Checker) -> Iterator[Doubt]:
    checked = chk.checked()
    modules = imported_modules(chk.tree)
    origins = _origins(chk.tree)
    for node in list(checked):
        if not isinstance(node, nodes.MemberExpr) or node.expr not in checked:
            continue
        if names_module(node.expr, modules):
            continue
        for receiver in elements.members_of(checked[node.expr]):
            for unknown in _unknown_parts(chk, receiver, node.name):
                if (unknown.source_any or unknown).type_of_any in _MEANT:
                    continue
                origin = origins.get(unknown.missing_import_name or "", "")
                is_lacking = unknown is not receiver
                is_imported = bool(unknown.missing_import_name) or unknown is _UNKNOWN_BASE
                if is_imported or is_lacking:
                    line = node.end_line or node.line
                    yield Doubt(line, node.name, origin, is_imported, is_lacking)


def _origins(tree: nodes.MypyFile) -> dict[str, str]:
    """Return the top-level package of each imported name. An `Any` records only that name."""
    found = {}
    for statement in tree.imports:
        if isinstance(statement, nodes.Import):
            for module, alias in statement.ids:
                package = module.partition(".")[0]
                found[f"{tree.fullname}.{alias or package}"] = package
        elif isinstance(statement, nodes.ImportFrom) and not statement.relative:
            for name, alias in statement.names:
                found[f"{tree.fullname}.{alias or name}"] = statement.id.partition(".")[0]
    return found


def _unknown_parts(chk: Checker, receiver: types.ProperType, name: str) -> list[types.AnyType]:
    """Return each `Any` that leaves open whether `receiver.name` is a group call."""
    if isinstance(receiver, types.AnyType):
        return [receiver]
    instance = elements.instance_of(receiver)
    if instance is None or instance.type.get(name) or elements.is_swarm(instance):
        return []
    element = elements.element_of(chk, receiver)
    members = elements.members_of(element) if element else []
    classes = filter(None, map(elements.instance_of, members))
    bases = [_UNKNOWN_BASE for cls in classes if cls.type.fallback_to_any]
    return [*(member for member in members if isinstance(member, types.AnyType)), *bases]


def missing_imports(modules: Collection[Module], messages: list[Message]) -> Missing:
    names = {name.partition(".")[0] for module in modules for name in module.missing}
    untyped = names - sys.stdlib_module_names - {one.name.partition(".")[0] for one in modules}
    codes = IMPORT_NOT_FOUND.code, IMPORT_UNTYPED.code
    said = " ".join(message.text for message in messages if message.code in codes)
    reported = {name for name in untyped if f'"{name}"' in said or f'"{name}.' in said}
    return Missing(untyped, reported, {name for name in reported if not find_spec(name)})


def _suspects(doubt: Doubt, missing: Missing, group_names: Container[str]) -> set[str]:
    """Return the packages whose lack of types would make the wheel wrong at `doubt`."""
    if doubt.name in group_names:  # The elements will decide, and a declared type might not agree.
        return missing.reported
    if not doubt.is_imported:
        return set()
    return missing.untyped if doubt.is_lacking else missing.absent


def errors(
    path: str, found: list[Doubt], missing: Missing, group_names: Container[str]
) -> list[str]:
    """Return a line for the first attribute that each missing package leaves in doubt."""
    lines: dict[str, str] = {}
    for doubt in sorted(found):
        origins = {doubt.origin} if doubt.origin in missing.untyped else missing.untyped
        causes = sorted(origins & _suspects(doubt, missing, group_names))
        if causes:
            packages = " or ".join(f'"{name}"' for name in causes)
            lines.setdefault(
                packages,
                f'{shown(path)}:{doubt.line}: error: "{doubt.name}" may be a group call, but this '
                f"build has no types for {packages}; add that package, or its stubs, to "
                '"requires" in [build-system], or annotate the receiver; if it has no types, have '
                "mypy ignore its import  [swarm-element]",
            )
    return list(lines.values())
