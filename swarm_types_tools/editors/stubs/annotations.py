"""Write mypy's types as source. What the stub cannot write becomes `Any`, which rejects no call."""

from collections.abc import Iterable

from mypy import nodes, types
from mypy.erasetype import erase_typevars

from .imports import Imports
from .names import Names


class Annotations:
    """Writes the types of one signature."""

    def __init__(self, names: Names, imports: Imports) -> None:
        self._imports = imports
        self._names = names
        self._variables: dict[types.TypeVarId, str] = {}

    def typing(self, name: str) -> str:
        return self._names.imported("typing", name)

    def text(self, typ: types.Type) -> str:
        if isinstance(typ, types.TypeAliasType) and typ.alias and typ.is_recursive:
            return self._named(typ.alias, typ.args)
        match proper := types.get_proper_type(typ):
            case types.NoneType():
                return "None"
            case types.UninhabitedType():
                return self.typing("Never")
            case types.Instance() if proper.type.fullname == "builtins.tuple":
                return f"{self._builtin('tuple')}[{self.text(proper.args[0])}, ...]"
            case types.Instance():
                return self._named(proper.type, proper.args)
            case types.TupleType() if proper.partial_fallback.type.fullname == "builtins.tuple":
                return f"{self._builtin('tuple')}[{self._list(proper.items) or '()'}]"
            case types.TupleType():
                return self.text(proper.partial_fallback)
            case types.TypedDictType() if not proper.is_anonymous():
                return self.text(proper.fallback)
            case types.UnionType() if proper.items:
                return " | ".join(dict.fromkeys(map(self.text, proper.items)))
            case types.LiteralType():
                return self._literal(proper)
            case types.TypeType() if not proper.is_type_form:
                return f"{self._builtin('type')}[{self.text(proper.item)}]"
            case types.CallableType():
                return self._callable(proper)
            case types.Parameters():
                return self._parameters(proper)
            case types.UnpackType():
                return f"*{self.text(proper.type)}"
            case types.ParamSpecType():
                return self._param_spec(proper)
            case types.TypeVarLikeType():
                return self._variable(proper)
        return self.typing("Any")

    def _builtin(self, name: str) -> str:
        return self._names.imported("builtins", name)

    def _list(self, items: Iterable[types.Type]) -> str:
        return ", ".join(map(self.text, items))

    def _named(
        self, node: nodes.TypeInfo | nodes.TypeAlias, arguments: Iterable[types.Type]
    ) -> str:
        place = self._imports.find(node)
        if place is None:
            return self.typing("Any")
        name = self._names.imported(*place)
        return f"{name}[{listed}]" if (listed := self._list(arguments)) else name

    def _literal(self, literal: types.LiteralType) -> str:
        if literal.is_enum_literal() and self._imports.find(literal.fallback.type):
            value = f"{self.text(literal.fallback)}.{literal.value}"
        elif literal.fallback.type.module_name == "builtins" and isinstance(
            literal.value, str | int
        ):
            is_bytes = literal.fallback.type.name == "bytes"  # mypy keeps those escaped.
            value = _bytes(str(literal.value)) if is_bytes else repr(literal.value)
        else:
            return self.typing("Any")
        return f"{self.typing('Literal')}[{value}]"

    def _callable(self, call: types.CallableType) -> str:
        if call.type_guard:
            result = f"{self.typing('TypeGuard')}[{self.text(call.type_guard)}]"
        elif call.type_is:
            result = f"{self._names.imported('typing_extensions', 'TypeIs')}"
            result += f"[{self.text(call.type_is)}]"
        else:
            result = self.text(call.ret_type)
        spec = call.param_spec()
        parameters = self.text(spec) if spec else self._parameters(call)
        return f"{self.typing('Callable')}[{parameters}, {result}]"

    def _parameters(self, call: types.CallableType | types.Parameters) -> str:
        is_plain = all(
            kind == nodes.ARG_POS or isinstance(typ, types.UnpackType)
            for kind, typ in zip(call.arg_kinds, call.arg_types, strict=True)
        )
        return f"[{self._list(call.arg_types)}]" if is_plain else "..."

    def _param_spec(self, spec: types.ParamSpecType) -> str:
        name = self._variable(spec)
        if spec.flavor != types.ParamSpecFlavor.BARE:
            return f"{name}.{'args' if spec.flavor == types.ParamSpecFlavor.ARGS else 'kwargs'}"
        prefix = self._list(spec.prefix.arg_types)
        return f"{self.typing('Concatenate')}[{prefix}, {name}]" if prefix else name

    def _variable(self, variable: types.TypeVarLikeType) -> str:
        if variable.id not in self._variables:
            kind, arguments = self._declaration(variable)
            self._variables[variable.id] = self._names.variable(
                # The class from typing_extensions takes default= on every version of Python.
                self._names.imported("typing_extensions", kind),
                variable.name,
                "".join(f", {argument}" for argument in arguments),
                unlike=self._variables.values(),
            )
        return self._variables[variable.id]

    def _declaration(self, variable: types.TypeVarLikeType) -> tuple[str, list[str]]:
        if not isinstance(variable, types.TypeVarType):
            return "ParamSpec" if isinstance(variable, types.ParamSpecType) else "TypeVarTuple", []
        arguments = [self.text(erase_typevars(value)) for value in variable.values]
        if not (arguments or types.is_named_instance(variable.upper_bound, "builtins.object")):
            arguments.append(f"bound={self.text(erase_typevars(variable.upper_bound))}")
        if variable.has_default():
            arguments.append(f"default={self.text(erase_typevars(variable.default))}")
        return "TypeVar", arguments


def _bytes(escaped: str) -> str:
    return repr(escaped.encode().decode("unicode_escape").encode("latin-1"))
