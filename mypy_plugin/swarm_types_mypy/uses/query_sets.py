"""Keeps the type `SwarmQuerySet[Self]` through `annotate()` and similar methods.

django-stubs would replace `Self` with its bound, and then a group method that is declared to return
a `SwarmQuerySet[Self]` could not return the result.
"""

from mypy import nodes, types
from mypy.plugin import MethodSigContext
from mypy.subtypes import is_proper_subtype

from .. import fullnames
from ..internals.checker import Checker
from ..model import elements

ANNOTATING = "annotate", "alias", "prefetch_related"


def keep_variable(name: str, ctx: MethodSigContext) -> types.FunctionLike:
    """Return a signature for `rows.name(...)` whose result keeps the type variable of `rows`.

    The annotations that the call adds go into the bound of that variable.
    """
    rows, call = ctx.type, ctx.context
    if not (isinstance(rows, types.Instance) and isinstance(call, nodes.CallExpr)):
        return ctx.default_signature
    variable = types.get_proper_type(elements.argument_for(rows, fullnames.QUERY_SET))
    if not isinstance(variable, types.TypeVarType):
        return ctx.default_signature
    chk = Checker(ctx.api)
    base = next(cls for cls in rows.type.mro if cls.fullname == fullnames.QUERY_SET)
    receiver = nodes.TempNode(types.Instance(base, [variable.upper_bound] * 2))
    on_bound = nodes.CallExpr(
        nodes.MemberExpr(receiver, name), call.args, call.arg_kinds, call.arg_names
    )
    on_bound.set_line(call)
    result = elements.instance_of(chk.trial_type(on_bound))
    annotated = result and elements.argument_for(result, fullnames.QUERY_SET)
    narrowed = variable
    # For a model that Django has not loaded, django-stubs answers with a base of it.
    if annotated and is_proper_subtype(annotated, variable.upper_bound):
        narrowed = variable.copy_modified(upper_bound=annotated)
    arguments = [narrowed if argument == variable else argument for argument in rows.args]
    # django-stubs does not replace a result that is a union, even a union of one type.
    kept = types.UnionType([rows.copy_modified(args=arguments)])
    return ctx.default_signature.copy_modified(ret_type=kept)
