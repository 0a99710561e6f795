"""Records and checks users' subclasses and aliases of `Swarm`, for what they need to run."""

from collections.abc import Iterator

from mypy import nodes

from .. import fullnames
from ..internals.symbols import expressions_in
from ..model import syntax
from ..model.quotes import Quotes
from ..model.records import Record


def note_class(node: nodes.ClassDef, record: Record, quotes: Quotes) -> None:
    if not node.info.has_base(fullnames.LAZY_SWARM):
        return
    record.swarms.append(node.info.fullname)
    if any(map(quotes.has_string_element, node.base_type_exprs)):
        record.quoted.append(node.info.fullname)


def drops_of(node: nodes.ClassDef) -> bool:
    """Tell if the constructor of a class takes `of=`, and passes it to no call."""
    takes_it = False
    for method in node.defs.body:
        if not (isinstance(method, nodes.FuncDef) and method.name in ("__init__", "__new__")):
            continue
        if "of" in method.arg_names:
            calls = [one for one in expressions_in(method.body) if isinstance(one, nodes.CallExpr)]
            passed = [part for call in calls for one in call.args for part in expressions_in(one)]
            is_forwarding = any("of" in call.arg_names for call in calls)
            if is_forwarding or any(getattr(one, "name", "") == "of" for one in passed):
                return False
            takes_it = True
    return takes_it


def note_alias(
    statement: nodes.AssignmentStmt, scope: syntax.Scope, record: Record, quotes: Quotes
) -> None:
    target = statement.lvalues[0]
    if isinstance(scope, nodes.FuncDef) or not isinstance(target, nodes.NameExpr):
        return
    names = scope.names if isinstance(scope, nodes.MypyFile) else scope.info.names
    symbol = names.get(target.name)
    if symbol and isinstance(symbol.node, nodes.TypeAlias):
        is_string = quotes.is_string(statement.rvalue)
        if is_string:
            record.strings.append(symbol.node.fullname)
        if is_string or quotes.has_string_element(statement.rvalue):
            record.quoted.append(symbol.node.fullname)


def problems(node: nodes.ClassDef, record: Record) -> Iterator[str]:
    cls = node.info
    if not cls.has_base(fullnames.LAZY_SWARM) or fullnames.is_ours(cls.module_name):
        return
    if cls.fullname in record.quoted and not cls.get(fullnames.LATE_ELEMENT_TYPE):
        yield (
            f'The element type of "{cls.name}" is a string at run time; remove the quotes, '
            f"or return the class from a classmethod {fullnames.LATE_ELEMENT_TYPE}"
        )
    # An explicit ABC may leave the storage to its subclasses.
    is_abc = node.metaclass or any(base.type.fullname == "abc.ABC" for base in cls.bases)
    if not is_abc and (problem := missing_storage(cls)):
        yield problem


def missing_storage(cls: nodes.TypeInfo) -> str | None:
    real = [base for base in cls.mro if base.fullname != fullnames.STORAGE and not base.is_protocol]
    missing = [name for name in ("__iter__", "__len__") if not any(name in b.names for b in real)]
    if not missing or cls.fallback_to_any or not cls.has_base(fullnames.SWARM):
        return None
    return (
        f'"{cls.name}" inherits "Swarm" but has no storage; define {" and ".join(missing)}, '
        'or inherit "SwarmList", "SwarmSet" or "LazySwarm"'
    )
