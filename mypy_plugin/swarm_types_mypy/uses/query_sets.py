"""`annotate()` on a `SwarmQuerySet[Self]`, which must still be one afterwards.

django-stubs would replace `Self` with its bound, so that no group method could return the result.
"""

from mypy import nodes, types
from mypy.plugin import MethodSigContext
from mypy.subtypes import is_proper_subtype

from .. import fullnames
from ..internals.checker import Checker
from ..model import elements

ANNOTATING = "annotate", "alias", "prefetch_related"


def keep_variable(name: str, ctx: MethodSigContext) -> types.FunctionLike:
    """Return the signature of `rows.name(...)`, whose result has the annotations in its bound."""
    rows, call = ctx.type, ctx.context
    if not (isinstance(rows, types.Instance) and isinstance(call, nodes.CallExpr)):
        return ctx.default_signature
    variable = types.get_proper_type(elements.argument_for(rows, fullnames.QUERY_SET))
    if not isinstance(variable, types.TypeVarType):
        return ctx.default_signature
    chk = Checker(ctx.api)
    base = next(cls for cls in rows.type.mro if cls.fullname == fullnames.QUERY_SET)
    receiver = nodes.TempNode(types.Instance(base, [variable.upper_bound]))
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
    # django-stubs leaves a union alone, even one of a single type.
    kept = types.UnionType([rows.copy_modified(args=arguments)])
    return ctx.default_signature.copy_modified(ret_type=kept)
