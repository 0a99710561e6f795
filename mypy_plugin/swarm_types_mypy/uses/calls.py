"""Resolves `receiver.name` as a group call, when the receiver's class has no such attribute."""

from dataclasses import dataclass, field

from mypy import nodes, types
from mypy.errorcodes import ErrorCode
from mypy.messages import format_type_distinctly
from mypy.subtypes import is_subtype
from mypy.typevars import fill_typevars_with_any

from .. import codes, fullnames
from ..definitions.written import Index
from ..internals.checker import Checker
from ..model import binding, elements, lookup, records, statements, structure
from ..model.records import Definition
from ..model.registry import Registry
from ..model.scope import Scope
from .rivals import Rivals

ERROR = types.AnyType(types.TypeOfAny.from_error)


@dataclass(slots=True)
class GroupCall:
    """What a name means on a receiver of one type."""

    type: types.Type
    error: tuple[str, ErrorCode] | None = None
    definition: Definition | None = None
    element: types.Type = ERROR
    """What `Self` means in the method. It may be a type variable."""
    cls: nodes.TypeInfo | None = None
    is_plain: bool = False
    receiver: types.Instance | None = None
    needs: list[str] = field(default_factory=list)
    """The full names that the answer depends on. If one changes, the call is checked again."""
    uses: list[types.Type] = field(default_factory=list)
    """The types that the answer depends on."""


def is_opaque(instance: types.Instance, name: str) -> bool:
    """Tell if `instance` may have `name` although its class does not list it.

    That is so after a `hasattr` test, with a `__getattr__`, and with a base of type `Any`.
    """
    if instance.extra_attrs and name in instance.extra_attrs.attrs:
        return True
    if elements.is_swarm(instance):
        return False
    getters = map(instance.type.get_containing_type_info, ("__getattr__", "__getattribute__"))
    has_getter = any(owner and owner.fullname != "builtins.object" for owner in getters)
    return has_getter or instance.type.fallback_to_any


class Resolver:
    """Resolves group calls at one place in a module."""

    def __init__(
        self, registry: Registry, index: Index, chk: Checker, scope: Scope, context: nodes.Context
    ) -> None:
        self._registry = registry
        self._chk = chk
        self._index = index
        self._scope = scope
        self._imported = scope.imported
        self._context = context

    def resolve(self, name: str, receiver: types.Type, whole: types.Type) -> GroupCall | None:
        """Resolve `name` on `receiver`, which is the type `whole` or an item of that union."""
        instance = elements.instance_of(receiver)
        if instance is None or (is_opaque(instance, name) and not instance.type.get(name)):
            return None
        element = self._element_with(name, receiver)
        if element is None:
            return self._on_one_element(name, instance)
        is_plain = not elements.is_swarm(instance)
        if is_plain:
            # A call is compiled for a single element type, so all plain collections in a union must
            # share one.
            others = self._plain_elements(name, whole)
            element = types.UnionType.make_union(others) if len(others) > 1 else element
        classes = elements.element_classes(self._chk, element)
        found = self._lookup(name, element, classes)
        if not found:
            return self._error(
                f'Group method "{name}" needs one element class, and '
                f"{self._format(element)} has no single most specific base that defines it; "
                "narrow the receiver, or declare it with one class",
                codes.ELEMENT,
            )
        cls = classes[0]
        call = self._bind(found, receiver, self._self_type(instance, element, cls), cls.type)
        call.is_plain, call.receiver = is_plain, instance
        call.error = call.error or self._unservable(call, found, element, instance)
        return call

    def _on_one_element(self, name: str, receiver: types.Instance) -> GroupCall | None:
        """Return an error if `name` is a group method of `receiver` itself, not of its elements."""
        if self._definitions(receiver, name) or self._structural(receiver, name):
            return self._error(one_element(name, receiver.type), codes.INSTANCE)
        return None

    def _lookup(
        self, name: str, element: types.Type, classes: list[types.Instance]
    ) -> list[Definition]:
        """Return the definitions of `name` for `element`, whose most specific bases are `classes`.

        A definition for a class comes before a structural extension, but it needs a single base.
        """
        for cls in classes:
            if found := self._definitions(cls, name):
                return found if len(classes) == 1 else []
        return self._structural(element, name)[:1]  # `Rivals` reports a second one.

    def _self_type(
        self, receiver: types.Instance, element: types.Type, cls: types.Instance
    ) -> types.Type:
        """Return what `Self` means in a call on `receiver`, whose element class is `cls`."""
        self_type = elements.self_type(element, cls)
        is_variable = isinstance(types.get_proper_type(self_type), types.TypeVarType)
        if is_variable and _runs_declared(receiver) and not class_parameter(self._chk, self_type):
            # The compiled call passes the variable's bound as `cls`, so `Self` is the bound too.
            return cls
        return self_type

    def _element_with(self, name: str, receiver: types.Type) -> types.Type | None:
        """Return the element type of `receiver`, if it has a group method `name`."""
        element = elements.element_of(self._chk, receiver)
        classes = elements.element_classes(self._chk, element) if element else []
        if not (element and classes):
            return None
        is_nominal = any(self._definitions(cls, name) for cls in classes)
        return element if is_nominal or self._structural(element, name) else None

    def _plain_elements(self, name: str, whole: types.Type) -> list[types.Type]:
        whole = types.get_proper_type(whole)
        items = elements.members_of(
            whole.upper_bound if isinstance(whole, types.TypeVarType) else whole
        )
        found = [
            self._element_with(name, item)
            for item in (items if len(items) > 1 else ())
            if (instance := elements.instance_of(item))
            and not (elements.is_swarm(instance) or self._hides(instance.type, name))
            and not is_opaque(instance, name)
        ]
        return list(dict.fromkeys(filter(None, found)))

    def _hides(self, cls: nodes.TypeInfo, name: str) -> bool:
        """Tell if `cls` has the attribute `name`, other than as a group method of its own."""
        return bool(cls.get(name)) and not lookup.by_attribute(self._registry, cls, name)

    def _definitions(self, cls: types.Instance, name: str) -> list[Definition]:
        return lookup.definitions(self._registry, cls.type, name, self._imported)

    def _structural(self, element: types.Type, name: str) -> list[Definition]:
        shapes = structure.extensions(self._registry, self._chk, element, name, self._imported)
        sure = [one for one, shape in shapes.items() if shape.surely_takes(element)]
        return sure or [one for one, shape in shapes.items() if shape.takes(element)]

    def _bind(
        self,
        found: list[Definition],
        receiver: types.Type,
        element: types.Type,
        cls: nodes.TypeInfo,
    ) -> GroupCall:
        definition = found[0]
        method = binding.unbound_type(self._chk, definition, element, self._context)
        call = GroupCall(method, None, definition, element, cls, uses=[method, element])
        call.needs = lookup.dependencies(cls)
        call.needs += [f"{base.fullname}.{definition.attribute}" for base in cls.mro]
        call.needs += [definition.fullname, f"{definition.module}.{records.SYMBOL}"]
        if clash := lookup.clash(self._registry, cls, found):
            call.type, call.error = ERROR, (clash, codes.DEFINITION)
        elif not isinstance(method, types.AnyType):
            overloads = binding.signatures(self._chk, method, self._context)
            bound = _fitting(overloads, receiver)
            if not bound and (swarm := self._as_swarm(receiver)):
                bound = _fitting(overloads, swarm)
            if bound:
                call.type = binding.member_type(bound, definition.is_property)
            else:
                call.type, call.error = ERROR, self._unfit(call, overloads, receiver)
        return call

    def _as_swarm(self, receiver: types.Type) -> types.Instance | None:
        """Return the swarm that compiled code makes of `receiver`, if that is a plain statement."""
        instance = elements.instance_of(receiver)
        model = instance and statements.model_of(instance)
        swarm = model and self._registry.find_class(fullnames.SWARM_SELECT)
        return types.Instance(swarm, [model]) if swarm and model else None

    def _unfit(
        self, call: GroupCall, overloads: list[types.CallableType], receiver: types.Type
    ) -> tuple[str, ErrorCode]:
        wanted = binding.wanted_receiver(overloads)
        if wanted is None:
            return f"{subject(call)} has no parameter for its collection", codes.DEFINITION
        needs, got = format_type_distinctly(wanted, receiver, options=self._chk.options)
        return f"{subject(call)} needs a {needs}, not {got}", codes.CONTAINER

    def _unservable(
        self,
        call: GroupCall,
        found: list[Definition],
        element: types.Type,
        receiver: types.Instance,
    ) -> tuple[str, ErrorCode] | None:
        """Say why a well-typed call might not run the method that it resolves to."""
        definition, cls = call.definition, call.cls
        assert definition and cls
        if hider := self._hider(definition.name, receiver):
            direct = (
                definition.label
                if definition.is_extension
                else f"{cls.name}.{definition.attribute}"
            )
            name = "name=" if definition.takes_options else "name"
            return (
                f'{subject(call)} is hidden by "{hider.name}.{definition.name}" if this '
                f"{self._format(receiver)} is a {hider.name}; "
                f"call {direct}(items), or give it another {name}",
                codes.CONTAINER,
            )
        rivals = Rivals(self._registry, self._chk, self._scope, cls, element, found)
        if why := rivals.clash_below() or rivals.overlap(receiver) or rivals.doubt(self._index):
            return why, codes.DEFINITION
        is_abstract = not definition.is_extension and definition.attribute in abstract_names(cls)
        if (
            _runs_declared(receiver)
            and is_abstract
            and not class_parameter(self._chk, call.element)
        ):
            return (
                f"{subject(call)} is abstract, and a plain collection runs the method of its "
                f'declared element type; declare a concrete one, or take a "Swarm[{cls.name}]"',
                codes.ELEMENT,
            )
        return None

    def _hider(self, name: str, receiver: types.Instance) -> nodes.TypeInfo | None:
        """Return a builtin container that has `name`, and that `receiver` may be at run time."""
        if receiver.type.fullname in (fullnames.SWARM, fullnames.LAZY_SWARM):
            candidates = _CONTAINERS[:2]
        elif elements.is_virtual(receiver.type):
            candidates = _CONTAINERS
        else:
            return None
        for cls in filter(None, map(self._registry.find_class, candidates)):
            if cls.get(name) and (
                elements.is_swarm(receiver) or is_subtype(fill_typevars_with_any(cls), receiver)
            ):
                return cls
        return None

    def _error(self, message: str, code: ErrorCode) -> GroupCall:
        return GroupCall(ERROR, (message, code))

    def _format(self, typ: types.Type) -> str:
        return self._chk.format(typ)


_CONTAINERS: tuple[str, ...] = (
    "builtins.list",
    "builtins.set",
    "builtins.dict",
    "collections.deque",
    "typing.Generator",
    "typing.AsyncGenerator",
)


def _runs_declared(receiver: types.Instance) -> bool:
    """Tell if a call runs the method of the declared element type, as `receiver` knows none."""
    return not (elements.is_swarm(receiver) or statements.is_statement(receiver))


def _fitting(overloads: list[types.CallableType], receiver: types.Type) -> list[types.CallableType]:
    return [fit for signature in overloads if (fit := binding.bind(signature, receiver))]


def subject(call: GroupCall) -> str:
    assert call.definition
    return f'Group method "{call.definition.name}" of "{element_name(call)}"'


def element_name(call: GroupCall) -> str:
    """Return the element class, or what a structural extension is for."""
    assert call.definition and call.cls
    return call.definition.shape_label or call.cls.name


def one_element(name: str, element: nodes.TypeInfo) -> str:
    cls = element.name
    return (
        f'Group method "{name}" needs a collection, not one "{cls}"; '
        f"call it on one, as in Swarm[{cls}]([item]).{name}"
    )


def abstract_names(cls: nodes.TypeInfo) -> set[str]:
    return {name for name, _ in cls.abstract_attributes}


def class_parameter(chk: Checker, element: types.Type) -> nodes.Var | None:
    """Return the enclosing classmethod's `cls`, if that is the class of `element`."""
    element = types.get_proper_type(element)
    if not isinstance(element, types.TypeVarType):
        return None
    for function in reversed(chk.scopes()):
        if isinstance(function, nodes.FuncDef) and function.is_class and function.arguments:
            first = function.arguments[0].variable
            declared = types.get_proper_type(first.type)
            is_same = isinstance(declared, types.TypeType) and declared.item == element
            return first if is_same or element.id.is_self() else None
    return None
