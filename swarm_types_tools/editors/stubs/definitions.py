"""One `def` of the stub, as lines of source."""

import ast
import inspect
from textwrap import indent

from mypy import nodes, types

from ...names import free_name
from .annotations import Annotations
from .signatures import Signature


def receiver(annotations: Annotations, signature: Signature) -> str:
    if signature.receiver:
        return annotations.text(signature.receiver)
    element = annotations.text(signature.element)
    return f"{annotations.typing('Collection')}[{element}] | GroupMethods[{element}]"


def method(annotations: Annotations, name: str, self_type: str, signature: Signature) -> str:
    result, keyword = signature.call.ret_type, "def"
    coroutine = types.get_proper_type(result)
    if isinstance(coroutine, types.Instance) and coroutine.type.fullname == "typing.Coroutine":
        result, keyword = coroutine.args[2], "async def"
    parameters = _parameters(annotations, self_type, signature)
    head = f"{keyword} {name}({', '.join(parameters)}) -> {annotations.text(result)}:"
    text = signature.docstring
    return f"{head}\n{indent(docstring(text), '    ')}" if text else f"{head} ..."


def docstring(text: str) -> str:
    """Return `text` as a literal, whatever quotes, backslashes and control characters it has."""
    lines = [line.rstrip() for line in inspect.cleandoc(text).split("\n")]
    return ast.unparse(ast.Module([ast.Expr(ast.Constant("\n".join(lines)))], []))


def _parameters(annotations: Annotations, self_type: str, signature: Signature) -> list[str]:
    call, written = signature.call, signature.written
    is_taken = {*call.arg_names, *(argument.variable.name for argument in written)}.__contains__
    found = [f"{free_name(is_taken, 'self', 'self_')}: {self_type}"]
    positional_only = 0
    for index, (kind, typ) in enumerate(zip(call.arg_kinds, call.arg_types, strict=True)):
        name = call.arg_names[index]
        if name is None:
            positional_only = len(found) + 1 if kind.is_positional() else positional_only
            name = (
                written[index].variable.name
                if written
                else free_name(is_taken, f"arg{index}", joint="_")
            )
        text = annotations.text(typ)
        if kind.is_named() and not any(parameter.startswith("*") for parameter in found):
            found.append("*")
        if kind == nodes.ARG_STAR2 and call.unpack_kwargs:
            text = f"{annotations.typing('Unpack')}[{text}]"
        if kind.is_optional():
            text += f" = {_default(written[index].initializer if written else None)}"
        found.append(f"{_STARS.get(kind, '')}{name}: {text}")
    if positional_only:
        found.insert(positional_only, "/")
    return found


_STARS = {nodes.ARG_STAR: "*", nodes.ARG_STAR2: "**"}


def _default(expression: nodes.Expression | None) -> str:
    """Return a plain literal as such, and anything else as `...`."""
    match expression:
        case nodes.NameExpr(fullname="builtins.None" | "builtins.True" | "builtins.False"):
            return expression.name
        case nodes.StrExpr():
            return repr(expression.value)
        case nodes.IntExpr() | nodes.FloatExpr() if expression.value < _HUGE:
            return repr(expression.value)
        case nodes.UnaryExpr(op="-") if (number := _default(expression.expr))[0].isdigit():
            return f"-{number}"
    return "..."


_HUGE = 1e100  # `repr` writes infinity as a name, and refuses a very long integer.
