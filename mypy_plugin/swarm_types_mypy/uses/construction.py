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
from ..definitions.overrides import Overrides
from ..internals.checker import Checker
from ..model import binding, elements, lookup, syntax
from ..model.quotes import Quotes
from ..model.registry import Registry
from . import calls, factories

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
        callee = self._method.expr if self._method else self._call.callee
        named = callee.base if isinstance(callee, nodes.IndexExpr) else callee
        node = named.node if isinstance(named, nodes.RefExpr) else None
        is_named = isinstance(node, nodes.TypeInfo | nodes.TypeAlias)
        is_fixed_alias = isinstance(node, nodes.TypeAlias) and not (
            node.no_args or node.alias_tvars
        )
        is_subscripted = is_named and (named is not callee or is_fixed_alias)
        of = self._argument("of") if self._takes_of() and syntax.keyword(self._call, "of") else None
        if is_named:
            self._check_container()
        if of and is_subscripted:
            raise _Unservable(
                "The element type is given twice, in the subscript and in of=; remove one"
            )
        if of:
            return self._check_of(*of)
        if not (is_named or factories.is_bare_class(self._chk, callee, self._made)):
            # In a call such as `cls(items)`, the class is known only at run time.
            return self._made
        is_missing = not is_subscripted and bool(elements.element_parameters(self._cls))
        is_quoted = self._is_quoted(callee, is_subscripted)
        if (is_missing or is_quoted) and self._cls.get(fullnames.LATE_ELEMENT_TYPE):
            return self._check_late()
        if is_missing:
            method = f".{self._method.name}" if self._method else ""
            raise _Unservable(
                f'"{self._name}" needs its element type at run time; '
                f"write {self._name}[{self._suggestion()}]{method}(...)"
                + (", or pass of=" if self._takes_items() else "")
            )
        if is_quoted:
            raise _Unservable("The element type is a string at run time; remove the quotes")
        self._check_element(self._element_of(self._made))
        return self._made

    def _is_quoted(self, callee: nodes.Expression, is_subscripted: bool) -> bool:
        """Tell if the element type is in quotes: here, in an alias, or else in a base class."""
        record = self._registry.record
        if Quotes(record).has_string_element(callee):
            return True
        bases = () if is_subscripted else self._cls.mro
        return any(base.fullname in record(base.module_name).quoted for base in bases)

    def _check_late(self) -> types.Type:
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
        return self._made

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
        record = self._registry.record
        maker = next(base for base in self._cls.mro if {"__init__", "__new__"} & base.names.keys())
        is_dropped = maker.fullname in record(maker.module_name).dropping_of
        if is_dropped and factories.needs_subscript(self._cls):
            raise _Unservable(
                f'"{maker.name}" takes of= and drops it; pass it on, as in '
                "super().__init__(items, of=of)"
            )
        classes = [_instance_type(member) for member in elements.members_of(typ)]
        if any(isinstance(cls, types.NoneType) for cls in classes):
            raise _Unservable("of= may be None, which leaves no element type; pass a class")
        element = types.UnionType.make_union(classes)
        is_named = syntax.named_class(expression) or isinstance(expression, nodes.IndexExpr)
        if is_named:
            self._check_element(element)
        items = self._argument("items")
        if items and not self._holds_only(*items, element):
            found = elements.element_of(self._chk, items[1]) or items[1]
            raise _Unservable(
                f"of= names {self._format(element)}, but the items are {self._format(found)}; "
                "name a class that they all have"
            )
        # Make the result's element type exactly the class in `of=`. mypy may have inferred a wider
        # one from the context, and would then let other elements be added.
        parameters, named = elements.element_parameters(self._cls), elements.instance_of(element)
        if len(parameters) != 1 or named is None:
            return self._made
        if named.args and syntax.named_class(expression):
            # `of=Box` names a generic class without its arguments, so take them from the items.
            held = elements.element_of(self._chk, items[1]) if items else None
            seen = elements.instance_of(held or self._element_of(self._made))
            if seen and seen.type.has_base(named.type.fullname):
                element = map_instance_to_supertype(seen, named.type)
        arguments = list(self._made.args)
        arguments[parameters[0]] = element
        return self._made.copy_modified(args=arguments)

    def _holds_only(self, items: nodes.Expression, typ: types.Type, element: types.Type) -> bool:
        chk = self._chk
        wanted = chk.instance("typing.Iterable", element)
        if is_subtype(typ, wanted) or elements.element_of(chk, typ) is None:
            return True
        # A literal such as `[herring]` may have been inferred with a wider type from the context,
        # so check it again against the type that we want.
        return chk.fits(items, wanted)

    def _check_element(self, element: types.Type) -> None:
        for member in elements.members_of(element):
            if (
                isinstance(member, types.AnyType)
                and member.type_of_any == types.TypeOfAny.from_error
            ):
                return
            if problem := _why_no_class(member):
                raise _Unservable(f"The element type {self._format(member)} {problem}")
        classes = elements.element_classes(self._chk, element)
        if len(classes) > 1:
            names = " and ".join(f'"{cls.type.name}"' for cls in classes)
            raise _Unservable(
                f"The element type {self._format(element)} is ambiguous, as its members share "
                f"{names}; name one of these"
            )
        for cls in (cls.type for cls in classes):
            needs = [*lookup.dependencies(cls), f"{cls.fullname}.(abstract)"]
            self._registry.build.depend(self._chk, needs, classes)
            for name in sorted(calls.abstract_names(cls)):
                if lookup.by_attribute(self._registry, cls, name):
                    raise _Unservable(
                        f'The element type "{cls.name}" leaves the group method "{name}" '
                        "abstract; name a class that implements it"
                    )
            if problem := Overrides(self._registry, self._chk, self._call).problem_of_element(cls):
                raise _Unservable(problem, codes.DEFINITION)

    def _format(self, typ: types.Type) -> str:
        return self._chk.format(typ)


def _instance_type(cls: types.ProperType) -> types.Type:
    if isinstance(cls, types.TypeType):
        return cls.item
    if isinstance(cls, types.FunctionLike) and cls.is_type_obj():
        first = cls.items[0]
        return erase_typevars(first.ret_type, {variable.id for variable in first.variables})
    return cls if isinstance(cls, types.NoneType) else calls.ERROR


def _why_no_class(member: types.ProperType) -> str | None:
    if isinstance(member, types.TypeVarType):
        return "is a type variable, which has no value at run time; pass its class, as in of=cls"
    if isinstance(member, types.NoneType | types.TypeType):
        return None
    instance = elements.instance_of(member)
    if instance is None or isinstance(member, types.LiteralType | types.TypedDictType):
        return "is not a class; name the class of the elements"
    if instance.type.is_newtype:
        return f'is a NewType, which is not a class; name "{instance.type.mro[1].name}"'
    if elements.is_virtual(instance.type):
        return "has subtypes that are not its subclasses; name a class that the elements inherit"
    return None
