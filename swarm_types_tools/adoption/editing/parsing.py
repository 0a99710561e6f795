"""A file as a concrete syntax tree, which keeps its comments and its layout."""

from functools import cache

import libcst as cst
import libcst.matchers as m

from ..plan import Unsafe
from ..program import Class, Routine, Source


@cache
def parsed(source: Source) -> cst.Module:
    try:
        tree = cst.parse_module(source.data)
    except cst.ParserSyntaxError as error:
        raise Unsafe(f"libcst cannot parse {source.path}:{error.editor_line}") from None
    if source.data.endswith(b"\r"):  # libcst does not take it for a last line end.
        tree = tree.with_changes(has_trailing_newline=True)
    if tree.bytes != source.data:
        raise Unsafe(f"libcst would change other bytes of {source.path}")
    return tree


def class_statement(cls: Class) -> cst.ClassDef:
    """The planning has checked that there is just one, at the top level."""
    found = [
        line for line in parsed(cls.source).body if m.matches(line, m.ClassDef(m.Name(cls.name)))
    ]
    return cst.ensure_type(found[0], cst.ClassDef)


def defs(routine: Routine) -> list[cst.FunctionDef]:
    block = class_statement(routine.owner).body if routine.owner else parsed(routine.source)
    functions = [line for line in block.body if isinstance(line, cst.FunctionDef)]
    return [function for function in functions if function.name.value == routine.name]


def alias_line(cls: Class, alias: str) -> cst.SimpleStatementLine:
    return assignment(class_statement(cls).body, alias)


def assignment(block: cst.Module | cst.BaseSuite, name: str) -> cst.SimpleStatementLine:
    wanted = m.SimpleStatementLine([m.Assign([m.AssignTarget(m.Name(name))])])
    for line in block.body:
        if isinstance(line, cst.SimpleStatementLine) and m.matches(line, wanted):
            return line
    raise Unsafe(f'the assignment to "{name}" must have a line to itself')
