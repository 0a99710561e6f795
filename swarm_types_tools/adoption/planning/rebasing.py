"""How a collection class becomes a swarm: it gains the base `Swarm`, and keeps its others.

So its slices and its copies stay what they were.
"""

import ast
from itertools import takewhile

from mypy import nodes, types

from swarm_types_mypy import fullnames

from ..findings import ClassFinding
from ..judging.containers import is_collection
from ..plan import NewBase, Unsafe
from ..program import Class, Program, Reference, Routine, Source, syntax
from . import early_calls, obstacles
from .planner import Planner

_KNOWN_PACKAGES = "builtins", "collections", "abc", "typing", fullnames.PACKAGE
_BASES_OF_SWARM = "Collection", "Container", "Generic", "Iterable", "Sized", "object"
_LOOKUP = f"@classmethod\ndef {fullnames.LATE_ELEMENT_TYPE}(cls) -> type:"
_SIGNS_OF_PYDANTIC = {"arbitrary_types_allowed", "fastapi", "pydantic", "sqlmodel"}


def rebase(planner: Planner, finding: ClassFinding, method: Routine, element: Class) -> None:
    """Plan the changes that the class needs in order to do without `method`."""
    cls, is_late = finding.cls, bool(finding.cls.info.get(fullnames.LATE_ELEMENT_TYPE))
    if not cls.info.has_base(fullnames.SWARM):
        _check_relatives(planner.program, cls)
        _check_users(planner.program, cls)
        if cls.info.is_generic():
            _check_exactness(planner.program, cls)
        else:
            _check_no_subscript(planner.program, cls)
        planner.gains.check_swarm(cls.info, element.info)
        base = planner.plan.bases[cls] = _new_base(planner, finding, element)
        is_late = is_late or bool(base.late_lookup)
    if is_late:
        early_calls.check(method, cls, element)


def _check_relatives(program: Program, cls: Class) -> None:
    for base in sorted(program.relatives(cls.info), key=lambda base: base.fullname):
        if base.module_name.partition(".")[0] in _KNOWN_PACKAGES:
            continue
        if base.fallback_to_any or base not in program.classes:
            raise Unsafe(f'"{base.name}" has code from elsewhere, which may hide a group method')
        is_kept = all(obstacles.keeps_the_class(program, one) for one in base.defn.decorators)
        if not is_kept or "__init_subclass__" in base.names:
            raise Unsafe(f'a decorator or __init_subclass__ of "{base.name}" may read its methods')
        own_bases = [one.type for one in base.bases if one.type in program.classes]
        if sum(map(is_collection, own_bases)) > 1:
            raise Unsafe(f'"{base.name}" joins two collection classes, so two element classes')


def _check_users(program: Program, cls: Class) -> None:
    """Check for the libraries that treat a swarm otherwise than the class was treated."""
    mentions = program.mentions
    has_pydantic = "pydantic" in program.modules or mentions.words & _SIGNS_OF_PYDANTIC
    for name in mentions.classes.spellings(cls.name):
        if place := mentions.mocks.words.get(name):
            raise Unsafe(f'{place} may mock "{name}", and the mock would lose the methods')
        if has_pydantic and (place := mentions.fields.words.get(name)):
            raise Unsafe(f"pydantic may read the annotation at {place}, and would convert a swarm")


def _check_exactness(program: Program, cls: Class) -> None:
    """A generic class of swarms makes instances of a subclass, which some code can tell apart."""
    uses = program.mentions.classes
    if use := next(program.mentions.references("__orig_class__"), None):
        raise Unsafe(f"{use.place} reads __orig_class__, which a swarm does not have")
    plain = {one.name for one in program.relatives(cls.info) if not one.is_generic()}
    for name in uses.spellings(cls.name):
        if name not in plain and (place := uses.exact.get(name)):
            raise Unsafe(f'{place} needs exactly "{name}", and a subscript would make a subclass')


def _check_no_subscript(program: Program, cls: Class) -> None:
    """`list` takes any subscript, also for a subclass that is not generic. A swarm does not."""
    if any(other.name == cls.name and other.is_generic() for other in program.classes):
        return  # By its name alone, a subscript may be for that other class.
    for name in program.mentions.classes.spellings(cls.name):
        for use in program.mentions.references(name):
            if _is_a_subscript_that_runs(use):
                raise Unsafe(
                    f'{use.place} gives "{cls.name}" a subscript, which a swarm would refuse'
                )


def _is_a_subscript_that_runs(use: Reference) -> bool:
    if not (isinstance(use.parent, ast.Subscript) and use.parent.value is use.node):
        return False
    is_postponed = isinstance(use.file, Source) and use.file.postpones_annotations
    return not (is_postponed and use.is_in_an_annotation)


def _new_base(planner: Planner, finding: ClassFinding, element: Class) -> NewBase:
    cls = finding.cls
    swarm = planner.importer.spell("swarm_types.Swarm", cls)
    position = len(list(takewhile(_can_precede_swarm, cls.written.bases)))
    if isinstance(finding.item, types.TypeVarType):
        argument = finding.item.name
    elif spelled := _spelling_in_the_bases(cls, element.info):
        return NewBase(f"{swarm}[{spelled}]", position=position)
    else:
        argument = f'"{cls.source.variables.name_of(element.info) or element.name}"'
    late_lookup = _late_lookup(planner.program, cls, element)
    return NewBase(f"{swarm}[{argument}]", position=position, late_lookup=late_lookup)


def _can_precede_swarm(base: ast.expr) -> bool:
    return syntax.last_name(base) not in _BASES_OF_SWARM


def _spelling_in_the_bases(cls: Class, element: nodes.TypeInfo) -> str:
    """Return an expression for `element` that is sure to run where `cls` is defined."""
    spelled = cls.source.variables.spelling(element, cls.line)
    if "." not in spelled:
        return spelled
    # In an import cycle `sea.Fish` may not exist yet, unless a base has it already.
    evaluated = [syntax.dotted_name(node) for node in syntax.walk(*cls.written.bases)]
    return spelled if spelled.split(".") in evaluated else ""


def _late_lookup(program: Program, cls: Class, element: Class) -> str:
    """Return the method by which `cls` finds its element class at a group call."""
    variables = cls.source.variables
    name = variables.name_of(element.info)
    if place := program.mentions.mocks.words.get(name):
        raise Unsafe(f'{place} may mock "{name}", on which the method would be looked up')
    if variables.has(name):
        return f"{_LOOKUP}\n    return {name}"
    # An import under TYPE_CHECKING closes no cycle in a call. But it would run a script again.
    binding = variables.only_binding(name)
    if binding and binding.imported and not _may_be_a_script(element):
        return f"{_LOOKUP}\n    {binding.imported}\n\n    return {name}"
    raise Unsafe(f'{cls.source.path} does not always import "{element.name}" by name at run time')


def _may_be_a_script(cls: Class) -> bool:
    return not cls.source.package or "__main__" in cls.source.words
