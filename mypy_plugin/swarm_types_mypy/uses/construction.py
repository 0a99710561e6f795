"""Checks the making of a swarm: at run time it must get the element type that mypy sees."""

from mypy import nodes, types
from mypy.erasetype import erase_typevars
from mypy.errorcodes import ARG_TYPE, ErrorCode
from mypy.maptype import map_instance_to_supertype
from mypy.plugin import FunctionContext, MethodContext
from mypy.subtypes import is_subtype
from mypy.typevars import fill_typevars_with_any

from .. import codes, fullnames
from ..definitions import swarm_classes
from ..internals.checker import Checker
from ..model import binding, elements, syntax
from ..model.quotes import Quotes
from ..model.registry import Registry
from . import calls, factories
from .element_types import ElementTypes

Context = FunctionContext | MethodContext


class _Unservable(Exception):
    def __init__(self, message: str, code: ErrorCode = codes.ELEMENT) -> None:
        super().__init__(message)
        self.code = code


def check_construction(registry: Registry, ctx: FunctionContext) -> types.Type:
    default, call = types.get_proper_type(ctx.default_return_type), ctx.context
    made = default.partial_fallback if isinstance(default, types.TupleType) else default
    if not (isinstance(call, nodes.CallExpr) and isinstance(made, types.Instance)):
        return default
    if not elements.is_swarm(made):
        return default
    try:
        checked = _Construction(registry, ctx, call, made).check()
        return checked if made is default else default
    except _Unservable as problem:
        _report(ctx, problem)
        unsolved = [
            isinstance(argument, types.UninhabitedType)
            for argument in types.get_proper_types(made.args)
        ]
        return fill_typevars_with_any(made.type) if any(unsolved) else default


def check_classmethod(registry: Registry, ctx: MethodContext) -> types.Type:
    """Check a call such as `Shoal[Fish].from_rows(rows)`, where `cls` needs the element type."""
    call, cls = ctx.context, types.get_proper_type(ctx.type)
    if isinstance(call, nodes.CallExpr) and isinstance(cls, types.FunctionLike):
        made = elements.instance_of(cls.items[0].ret_type)
        if made and isinstance(call.callee, nodes.MemberExpr):
            try:
                _Construction(registry, ctx, call, made, call.callee).check()
            except _Unservable as problem:
                _report(ctx, problem)
    return ctx.default_return_type


def _report(ctx: Context, problem: _Unservable) -> None:
    chk = Checker(ctx.api)
    # A constructor may be overloaded, as that of `deque` is, and mypy would hide an error that is
    # reported while it tries an overload.
    with chk.unwatched():
        chk.fail(str(problem), ctx.context, code=problem.code)


class _Construction:
    def __init__(
        self,
        registry: Registry,
        ctx: Context,
        call: nodes.CallExpr,
        made: types.Instance,
        method: nodes.MemberExpr | None = None,
    ) -> None:
        """`method` is the callee, if `call` is of a classmethod and not of the class."""
        self._method = method
        self._registry = registry
        self._ctx = ctx
        self._chk = Checker(ctx.api)
        self._call = call
        self._made = made
        self._cls = made.type
        self._name = made.type.name

    def check(self) -> types.Type:
        """Return the type of the new swarm, or raise `_Unservable`."""
        callee = self._method.expr if self._method else self._call.callee
        is_named = _names_class(callee)
        if is_named:
            self._check_container()
        if of := self._given_of():
            if _has_subscript(callee):
                raise _Unservable(
                    "The element type is given twice, in the subscript and in of=; remove one"
                )
            return self._check_of(*of)
        if not (is_named or factories.is_bare_class(self._chk, callee, self._made)):
            # In a call such as `cls(items)`, the class is known only at run time.
            return self._made
        self._check_without_of(callee)
        return self._made

    def _check_without_of(self, callee: nodes.Expression) -> None:
        """Check a call in which the element type must come from the class or its subscript."""
        is_subscripted = _has_subscript(callee)
        is_missing = not is_subscripted and bool(elements.element_parameters(self._cls))
        is_quoted = self._is_quoted(callee, is_subscripted)
        if not (is_missing or is_quoted):
            self._check_element(self._element_of(self._made))
        elif self._cls.get(fullnames.LATE_ELEMENT_TYPE):
            self._check_late()
        elif is_missing:
            raise _Unservable(self._ask_for_element_type())
        else:
            raise _Unservable("The element type is a string at run time; remove the quotes")

    def _ask_for_element_type(self) -> str:
        method = f".{self._method.name}" if self._method else ""
        alternative = ", or pass of=" if self._takes_items() else ""
        return (
            f'"{self._name}" needs its element type at run time; '
            f"write {self._name}[{self._suggestion()}]{method}(...){alternative}"
        )

    def _is_quoted(self, callee: nodes.Expression, is_subscripted: bool) -> bool:
        """Tell if the element type is in quotes: here, in an alias, or else in a base class."""
        record = self._registry.record
        if Quotes(record).has_string_element(callee):
            return True
        bases = () if is_subscripted else self._cls.mro
        return any(base.fullname in record(base.module_name).quoted for base in bases)

    def _check_late(self) -> None:
        """Check that `__element_type__` returns the element class that mypy sees, or a subclass."""
        hook = self._chk.member(fullnames.LATE_ELEMENT_TYPE, self._made, self._call)
        self._registry.build.depend(
            self._chk, [f"{self._cls.fullname}.{fullnames.LATE_ELEMENT_TYPE}"], [hook]
        )
        seen = types.get_proper_type(self._element_of(self._made))
        for signature in binding.signatures(self._chk, types.get_proper_type(hook), self._call):
            late = _instance_type(types.get_proper_type(signature.ret_type))
            classes = elements.element_classes(self._chk, seen)
            if not all(is_subtype(late, fill_typevars_with_any(cls.type)) for cls in classes):
                raise _Unservable(
                    f'At run time this "{self._name}" has the element type {self._format(late)}, '
                    f"not {self._format(seen)}; write the type argument, without quotes"
                )

    def _given_of(self) -> tuple[nodes.Expression, types.Type] | None:
        """Return the argument `of=` and its type, if the call has one that the class can use."""
        if self._takes_of() and syntax.keyword(self._call, "of"):
            return self._argument("of")
        return None

    def _argument(self, name: str) -> tuple[nodes.Expression, types.Type] | None:
        ctx = self._ctx
        if name == "items":
            index = 0 if self._takes_items() else None
        else:
            index = ctx.callee_arg_names.index(name) if name in ctx.callee_arg_names else None
        if index is None or not ctx.args[index] or ctx.arg_kinds[index][0].is_star():
            return None
        return ctx.args[index][0], ctx.arg_types[index][0]

    def _takes_of(self) -> bool:
        """Tell if the class can use `of=`, which only `Swarm` and the builtin swarms implement."""
        owners = fullnames.BUILTIN_SWARMS
        return self._cls.fullname == fullnames.SWARM or any(map(self._cls.has_base, owners))

    def _takes_items(self) -> bool:
        return self._takes_of() and "of" in self._ctx.callee_arg_names[1:]

    def _element_of(self, swarm: types.Instance) -> types.Type:
        element = elements.argument_for(swarm, fullnames.LAZY_SWARM)
        assert element
        return element

    def _suggestion(self) -> str:
        inferred = types.get_proper_type(self._element_of(self._made))
        return inferred.type.name if isinstance(inferred, types.Instance) else factories.PLACEHOLDER

    def _check_container(self) -> None:
        if self._cls.fullname != fullnames.SWARM:
            # If the class is not an explicit ABC, this error was reported at its definition.
            if self._cls.has_base("abc.ABC") and (
                problem := swarm_classes.missing_storage(self._cls)
            ):
                raise _Unservable(problem, codes.DEFINITION)
            return
        owner = f"SwarmList[{self._suggestion()}]"
        if not self._ctx.args[0]:
            raise _Unservable(
                f'"Swarm" is a view and needs a collection; for a new one, write {owner}()',
                codes.CONTAINER,
            )
        items = self._argument("items")
        instance = elements.instance_of(items[1]) if items else None
        if instance and any(map(instance.type.has_base, ("builtins.str", "builtins.bytes"))):
            raise _Unservable(
                f'"Swarm" cannot view a "{instance.type.name}"; pass a collection, such as [text]',
                codes.CONTAINER,
            )
        if instance and instance.type.get("__iter__") and not instance.type.get("__len__"):
            note = f"A view needs a collection; for any iterable, write {owner}(items)"
            self._chk.note(note, items[0] if items else self._call, code=ARG_TYPE)

    def _check_of(self, expression: nodes.Expression, typ: types.Type) -> types.Type:
        """Check the argument `of=expression`, and return the type of the new swarm."""
        self._check_passes_of_on()
        classes = [_instance_type(member) for member in elements.members_of(typ)]
        if any(isinstance(cls, types.NoneType) for cls in classes):
            raise _Unservable("of= may be None, which leaves no element type; pass a class")
        element = types.UnionType.make_union(classes)
        is_bare_name = syntax.named_class(expression) is not None
        # A variable may hold any subclass, so only a class that is written out can be checked.
        if is_bare_name or isinstance(expression, nodes.IndexExpr):
            self._check_element(element)
        self._check_items(element)
        return self._with_element(element, is_bare_name)

    def _check_passes_of_on(self) -> None:
        """Check that the nearest constructor does not drop an `of=` that the swarm needs."""
        maker = next(base for base in self._cls.mro if {"__init__", "__new__"} & base.names.keys())
        is_dropped = maker.fullname in self._registry.record(maker.module_name).dropping_of
        if is_dropped and factories.needs_subscript(self._cls):
            raise _Unservable(
                f'"{maker.name}" takes of= and drops it; pass it on, as in '
                "super().__init__(items, of=of)"
            )

    def _check_items(self, element: types.Type) -> None:
        """Check that the items of the new swarm have the type `element`, which `of=` names."""
        items = self._argument("items")
        if items is None:
            return
        expression, typ = items
        if not self._holds_only(expression, typ, element):
            found = elements.element_of(self._chk, typ) or typ
            raise _Unservable(
                f"of= names {self._format(element)}, but the items are {self._format(found)}; "
                "name a class that they all have"
            )

    def _with_element(self, element: types.Type, is_bare_name: bool) -> types.Instance:
        """Return the type of the new swarm, with exactly the element type that `of=` names.

        mypy may have inferred a wider one from the context, and would then let other elements be
        added.
        """
        parameters = elements.element_parameters(self._cls)
        named = elements.instance_of(element)
        if len(parameters) != 1 or named is None:
            return self._made
        if is_bare_name and named.args:
            # `of=Box` names a generic class without its arguments, so take them from the items.
            element = self._items_as(named.type) or element
        arguments = list(self._made.args)
        arguments[parameters[0]] = element
        return self._made.copy_modified(args=arguments)

    def _items_as(self, cls: nodes.TypeInfo) -> types.Instance | None:
        """Return the generic `cls` with the type arguments of the items, if they inherit it."""
        items = self._argument("items")
        held = elements.element_of(self._chk, items[1]) if items else None
        seen = elements.instance_of(held or self._element_of(self._made))
        if seen and seen.type.has_base(cls.fullname):
            return map_instance_to_supertype(seen, cls)
        return None

    def _holds_only(self, items: nodes.Expression, typ: types.Type, element: types.Type) -> bool:
        chk = self._chk
        wanted = chk.instance("typing.Iterable", element)
        if is_subtype(typ, wanted) or elements.element_of(chk, typ) is None:
            return True
        # A literal such as `[herring]` may have been inferred with a wider type from the context,
        # so check it again against the type that we want.
        return chk.fits(items, wanted)

    def _check_element(self, element: types.Type) -> None:
        if problem := ElementTypes(self._registry, self._chk, self._call).problem(element):
            raise _Unservable(*problem)

    def _format(self, typ: types.Type) -> str:
        return self._chk.format(typ)


def _names_class(callee: nodes.Expression) -> bool:
    """Tell if `callee` is the name of a class or of an alias, with or without a subscript."""
    name = callee.base if isinstance(callee, nodes.IndexExpr) else callee
    if not isinstance(name, nodes.RefExpr):
        return False
    return isinstance(name.node, nodes.TypeInfo | nodes.TypeAlias)


def _has_subscript(callee: nodes.Expression) -> bool:
    """Tell if `callee` is a class with its type arguments, written here or in an alias."""
    if isinstance(callee, nodes.IndexExpr):
        return _names_class(callee)
    if not (isinstance(callee, nodes.RefExpr) and isinstance(callee.node, nodes.TypeAlias)):
        return False
    # `Shoal = SwarmList[Fish]` has them, but `Shoal = SwarmList` and `Shoal = SwarmList[T]` do not.
    return not (callee.node.no_args or callee.node.alias_tvars)


def _instance_type(cls: types.ProperType) -> types.Type:
    if isinstance(cls, types.TypeType):
        return cls.item
    if isinstance(cls, types.FunctionLike) and cls.is_type_obj():
        first = cls.items[0]
        return erase_typevars(first.ret_type, {variable.id for variable in first.variables})
    return cls if isinstance(cls, types.NoneType) else calls.ERROR
