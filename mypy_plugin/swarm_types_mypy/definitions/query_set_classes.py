"""Corrects what django-stubs makes of a class that inherits `SwarmQuerySet` beside another."""

from mypy import nodes, types
from mypy.typevars import fill_typevars

from .. import codes, fullnames
from ..internals.build import Report
from ..model import elements, managers
from ..model.registry import Registry


def correct_types(registry: Registry, node: nodes.ClassDef, report: Report) -> None:
    if node.info.has_base(fullnames.QUERY_SET) and managers.are_typed(registry):
        _excuse_as_manager(node)
        _share_model(node, report)


def _excuse_as_manager(node: nodes.ClassDef) -> None:
    """Keep mypy from comparing an `as_manager` that django-stubs adds with that of another base.

    Each returns a class of its own, which inherits the manager of the first base only.
    """
    symbol = node.info.get("as_manager")
    if symbol and "as_manager" not in node.info.names:
        # mypy compares the bases with each other unless the class has the name itself.
        node.info.names["as_manager"] = nodes.SymbolTableNode(
            nodes.MDEF, symbol.node, plugin_generated=True
        )
    elif symbol and symbol.plugin_generated and isinstance(symbol.node, nodes.FuncDef):
        node.defs.body = [statement for statement in node.defs.body if statement is not symbol.node]


def _share_model(node: nodes.ClassDef, report: Report) -> None:
    """Give a bare `SwarmQuerySet` the model of the query set that is listed before it.

    django-stubs fills in the type arguments of the first base only.
    """
    bases = [base for base in node.info.bases if base.type.has_base(fullnames.PLAIN_QUERY_SET)]
    generic = elements.instance_of(fill_typevars(node.info))
    assert generic
    for base in bases[1:]:
        if base.type.fullname == fullnames.QUERY_SET and _lacks_model(base):
            base.args = managers.as_base(generic, fullnames.PLAIN_QUERY_SET).args
            if _lacks_model(base):
                report(
                    f'"{node.name}" takes no model from "{bases[0].type.name}", so mypy cannot '
                    'find its group methods; list "SwarmQuerySet" first',
                    node,
                    codes.DEFINITION,
                )


def _lacks_model(query_set: types.Instance) -> bool:
    return isinstance(types.get_proper_type(query_set.args[0]), types.AnyType)
