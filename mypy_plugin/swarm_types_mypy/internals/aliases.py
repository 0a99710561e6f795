"""Has mypy apply a decorator that is an alias of `classmethod`, as `@groupmethod` is.

mypy marks the method as a classmethod and then drops such a decorator, so no hook would run for it
and mypyc would never call it. We put it back as `cast(Decorator, groupmethod)`. `Decorator` is the
type of `group(name=...)`, so from there on mypy treats both spellings alike.
"""

from mypy import nodes, types


def put_back(part: nodes.Decorator, alias: nodes.Expression, typ: types.Instance) -> None:
    """Have mypy apply `alias`, the outermost decorator of `part`, as if it had the type `typ`."""
    if isinstance(alias, nodes.CastExpr):  # The daemon is analysing the module again.
        return
    cast = nodes.CastExpr(alias, typ)
    cast.set_line(alias)
    part.decorators.insert(0, cast)
    # The daemon can analyse one function again without the plugin, and then starts from this list.
    part.original_decorators[part.original_decorators.index(alias)] = cast


def as_written(decorator: nodes.Expression) -> nodes.Expression:
    """Return `decorator` without the cast that `put_back` has added."""
    return decorator.expr if isinstance(decorator, nodes.CastExpr) else decorator
