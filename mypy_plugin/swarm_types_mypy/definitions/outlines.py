"""What an `@extend` is for, as far as the sources show without analysis.

This serves for an extension that the calling module does not import, as `written` explains.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from mypy import nodes, types
from mypy.util import correct_relative_import

from ..internals.build import Build
from ..internals.symbols import parse
from ..model import elements, structure, syntax
from ..model.records import NONE


class Outline(NamedTuple):
    """A class, or one member of a union."""

    name: str
    kind: Literal["class", "Protocol", "TypedDict"] = "class"
    names: frozenset[str] = frozenset()
    """The members of a protocol, or the keys of a TypedDict."""

    def may_take(self, case: types.ProperType) -> bool:
        if self.kind == "TypedDict":
            return isinstance(case, types.TypedDictType) and self.names <= case.items.keys()
        instance = elements.instance_of(case)
        if instance is None:
            return self.name == NONE and isinstance(case, types.NoneType)
        cls = instance.type
        if self.kind == "Protocol":
            return all(map(cls.get, self.names))
        return self.name in (*(base.name for base in cls.mro), *elements.promotions(cls))


def may_fit(outlines: list[Outline], element: types.Type) -> bool:
    """Tell if `outlines` are structural, and `element` has the names that they ask for."""
    is_structural = len(outlines) > 1 or any(one.kind != "class" for one in outlines)
    cases = structure.cases(element)
    return is_structural and all(any(one.may_take(case) for one in outlines) for case in cases)


class Reader:
    """Follows names through the imports and aliases of parsed modules."""

    def __init__(self, build: Build) -> None:
        self._build = build
        self._statements: dict[str, list[nodes.Statement]] = {}
        self._found: dict[tuple[str, str], list[Outline]] = {}

    def outlines(self, module: str, written: nodes.Expression) -> list[Outline]:
        """Return what the type `written` means in `module`."""
        match written:
            case nodes.OpExpr(left=left, right=right):
                return self.outlines(module, left) + self.outlines(module, right)
            case nodes.TupleExpr(items=items):
                return [one for item in items for one in self.outlines(module, item)]
            case nodes.IndexExpr(base=base, index=index) if _last_name(base) == "Union":
                return self.outlines(module, index)
            case nodes.IndexExpr(base=base, index=index) if _last_name(base) == "Optional":
                return [*self.outlines(module, index), Outline(NONE)]
            case nodes.IndexExpr(base=base):
                return self.outlines(module, base)
            case nodes.NameExpr(name=name):
                return self._named(module, name) or [Outline(name)]
            case nodes.MemberExpr(expr=owner, name=name):
                return self._named(self._module_at(module, owner), name) or [Outline(name)]
        return []

    def _named(self, module: str, name: str) -> list[Outline]:
        if (module, name) not in self._found:
            self._found[module, name] = []  # Imports may run in a circle.
            meanings = (self._defined(module, name, one) for one in self._statements_of(module))
            self._found[module, name] = next(filter(None, meanings), [])
        return self._found[module, name]

    def _defined(self, module: str, name: str, statement: nodes.Statement) -> list[Outline]:
        """Return what `statement` makes of `name`, if it sets that."""
        match statement:
            case nodes.ClassDef() if statement.name == name:
                return [self._of_class(module, statement)]
            case nodes.AssignmentStmt(lvalues=[nodes.NameExpr(name=target)]) if target == name:
                value = statement.rvalue
                is_call = (
                    isinstance(value, nodes.CallExpr) and _last_name(value.callee) == "TypedDict"
                )
                return [Outline(name, "TypedDict")] if is_call else self.outlines(module, value)
            case nodes.TypeAliasStmt(name=nodes.NameExpr(name=target)) if target == name:
                return self.outlines(module, statement.value.expr())
            case nodes.ImportFrom(names=names):
                imported = [old for old, alias in names if (alias or old) == name]
                return self._named(self._source(module, statement), imported[0]) if imported else []
            case nodes.ImportAll():
                return self._named(self._source(module, statement), name)
        return []

    def _of_class(self, module: str, node: nodes.ClassDef) -> Outline:
        written = {_last_name(base) for base in node.base_type_exprs}
        bases = [one for base in node.base_type_exprs for one in self.outlines(module, base)]
        names = frozenset(_names_in(node)).union(*(base.names for base in bases))
        if "Protocol" in written:
            return Outline(node.name, "Protocol", names - {"__slots__", "__init__"})
        if "TypedDict" in written or any(base.kind == "TypedDict" for base in bases):
            return Outline(node.name, "TypedDict", names)
        return Outline(node.name)

    def _module_at(self, module: str, written: nodes.Expression) -> str:
        """Return the module that the dotted name `written` means in `module`."""
        if isinstance(written, nodes.MemberExpr):
            return f"{self._module_at(module, written.expr)}.{written.name}"
        name = _last_name(written)
        for statement in self._statements_of(module):
            if isinstance(statement, nodes.Import):
                meant = [old for old, alias in statement.ids if alias == name]
            elif isinstance(statement, nodes.ImportFrom):
                source = self._source(module, statement)
                meant = [f"{source}.{old}" for old, new in statement.names if (new or old) == name]
            else:
                continue
            if meant:
                return meant[0]
        return name

    def _source(self, module: str, statement: nodes.ImportFrom | nodes.ImportAll) -> str:
        is_package = self._paths[module].endswith(("__init__.py", "__init__.pyi"))
        return correct_relative_import(module, statement.relative, statement.id, is_package)[0]

    def _statements_of(self, module: str) -> list[nodes.Statement]:
        if module not in self._statements:
            tree = parse(self._build.read(self._paths.get(module)))
            self._statements[module] = list(syntax.own_statements(tree))
        return self._statements[module]

    @cached_property
    def _paths(self) -> dict[str, str]:
        return dict(self._build.paths())


def _names_in(node: nodes.ClassDef) -> Iterator[str]:
    # What stands under an `if` may be for another version of Python.
    for statement in node.defs.body:
        if isinstance(statement, nodes.AssignmentStmt):
            yield _last_name(statement.lvalues[0])
        elif isinstance(statement, nodes.FuncDef | syntax.Function):
            yield statement.name


def _last_name(written: nodes.Expression) -> str:
    if isinstance(written, nodes.IndexExpr):
        return _last_name(written.base)
    return written.name if isinstance(written, nodes.NameExpr | nodes.MemberExpr) else ""
