"""The new content of each file that a plan changes."""

import libcst as cst

from ..plan import Plan, Unsafe, Variable
from ..program import Class, Program, Source
from . import classes, functions, parsing
from .adding_imports import with_imports
from .dropping_imports import without_unused
from .layout import Statement, without


def edited(program: Program, plan: Plan) -> dict[Source, bytes]:
    contents = {source: _content(program, plan, source) for source in plan.sources}
    return {source: new for source, new in contents.items() if new != source.data}


def _content(program: Program, plan: Plan, source: Source) -> bytes:
    tree = parsing.parsed(source)
    changed = _changed_statements(plan, source)
    body = without(
        [changed.get(statement, statement) for statement in tree.body], _removed(plan, source)
    )
    tree = tree.with_changes(body=body)
    imports = [one for one in plan.imports if one.source is source]
    spare = {name for place, name in plan.spare_imports if place is source}
    try:
        tree = without_unused(with_imports(tree, imports, program.packages), spare)
        return tree.bytes if tree.code.strip() else b""
    except UnicodeEncodeError:
        raise Unsafe(f"the encoding of {source.path} lacks one of the characters to move") from None


def _removed(plan: Plan, source: Source) -> list[Statement]:
    found: list[Statement] = []
    for place in plan.removed:
        if isinstance(place, Class) and place.source is source:
            found.append(parsing.class_statement(place))
        elif isinstance(place, Variable) and place.source is source:
            found.append(parsing.assignment(parsing.parsed(source), place.name))
    return found


def _changed_statements(plan: Plan, source: Source) -> dict[cst.CSTNode, Statement]:
    found: dict[cst.CSTNode, Statement] = {}
    for cls in plan.classes:
        if cls.source is source and cls not in plan.removed:
            found[parsing.class_statement(cls)] = classes.edited(cls, plan)
    for routine, move in plan.moves.items():
        if routine.source is source and routine.owner is None:
            implementation = parsing.defs(routine)[-1]
            found[implementation] = functions.as_extension(implementation, move)
    return found
