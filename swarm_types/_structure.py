"""Which elements a structural extension is for: one of a protocol, a TypedDict or a union.

Python cannot compare types as mypy does, so it goes by names. A class *declares* a protocol's
member in its body. `swarm_types_mypy.model.structure` is the same rule over mypy's classes.
"""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from enum import IntEnum
from types import NoneType, UnionType
from typing import Any, NamedTuple, Union, get_args, get_origin
from weakref import WeakKeyDictionary

from typing_extensions import Format, get_annotations, get_protocol_members, is_protocol

from ._element_type import aliased, is_type_alias, is_typed_dict, lineage
from ._unions import label_of, members_of

NO_ELEMENT: Any = object()

_ORDERINGS = frozenset({"__lt__", "__le__", "__gt__", "__ge__"})
"""`object` has these only to refuse them, and mypy does not count them."""
_WITH_ABC_PROTOCOLS = "collections.abc", "contextlib", "io", "os"
_BUILTINS = list, tuple, set, frozenset, deque

_declared: WeakKeyDictionary[type, frozenset[str]] = WeakKeyDictionary()


class Fit(IntEnum):
    """What a class shows of whether its instances fit."""

    NO = 0
    OPEN = 1
    """It does not declare a member, but its methods may set that on an instance."""
    DECLARED = 2


class Shape(NamedTuple):
    """What an extension extends: the members of a union, or else one class."""

    members: tuple[type, ...]

    @property
    def is_structural(self) -> bool:
        first, *others = self.members
        return bool(others) or is_typed_dict(first) or _is_protocol(first)

    @property
    def label(self) -> str:
        return label_of(self.members)

    def fit(self, element: type) -> Fit:
        """Tell how the element type `element` fits. Of a union, every member must."""
        return min(max(_fit(cls, wanted) for wanted in self.members) for cls in members_of(element))

    def takes(self, item: object) -> bool:
        """Tell if one element fits, by its class, its attributes or its keys."""
        return any(_takes(wanted, item) for wanted in self.members)


def passes_for(element: type, wanted: type) -> bool:
    """Tell if mypy may take the element type `element` for the element type `wanted`."""
    return Shape(members_of(wanted)).fit(element) is not Fit.NO


def covers(wanted: type, element: type) -> bool:
    """Tell if the element type `wanted` is structural, and `element` declares all that it needs."""
    shape = Shape(members_of(wanted))
    return shape.is_structural and shape.fit(element) is Fit.DECLARED


def shape_of(extended: object) -> Shape:
    """Return the shape of the first argument of `@extend`."""
    if extended is None:
        raise _not_a_class(extended)
    return Shape(tuple(dict.fromkeys(_classes_in(extended))))


def _classes_in(written: Any) -> Iterator[type]:
    origin = get_origin(written)
    if origin is Union or origin is UnionType:
        for member in get_args(written):
            yield from _classes_in(member)
    elif is_type_alias(written):
        yield from _classes_in(aliased(written, ()))
    elif written is None:
        yield NoneType
    elif isinstance(origin, type) and all(one in (Any, ...) for one in get_args(written)):
        yield origin  # Of `typing.Sized`, or of `list[Any]`.
    elif isinstance(written, type) and written is not Any:
        yield written
    else:
        raise _not_a_class(written)


def _not_a_class(written: Any) -> TypeError:
    origin, base = get_origin(written), getattr(written, "__supertype__", None)
    if written is Any:
        fix = "extend object"
    elif isinstance(base, type):
        fix = f"extend {base.__name__}, or make {written.__name__} a subclass of it"
    elif isinstance(origin, type) and origin.__module__ != "typing":
        fix = f"write {origin.__name__} without a subscript, and keep that in the first parameter"
    else:
        fix = "name the class of the elements, as in @extend(Decimal)"
    return TypeError(
        f"@extend takes a class, a Protocol, a TypedDict or a union of them, not {written!r}: {fix}"
    )


def first_of(receiver: Any) -> object:
    """Return the first element of a builtin collection, or of a view of one."""
    items = receiver._swarm_items if hasattr(type(receiver), "_swarm_items") else receiver
    # To look into any other collection may run a query.
    return next(iter(items), NO_ELEMENT) if issubclass(type(items), _BUILTINS) else NO_ELEMENT


def _fit(cls: type, wanted: type) -> Fit:
    if wanted in lineage(cls):
        return Fit.DECLARED
    if is_typed_dict(wanted):
        has_keys = is_typed_dict(cls) and _needed_keys(wanted) <= _keys(cls)
        return Fit.DECLARED if has_keys else Fit.NO
    if not _is_protocol(wanted):
        return Fit.NO
    missing = _protocol_members(wanted) - _declared_names(cls)
    if not missing:
        return Fit.DECLARED
    # Python looks for a special method only in the class.
    is_special = any(name.startswith("__") for name in missing)
    return Fit.OPEN if _may_set_attributes(cls) and not is_special else Fit.NO


def _takes(wanted: type, item: Any) -> bool:
    if is_typed_dict(wanted):
        return isinstance(item, dict) and all(key in item for key in _required_keys(wanted))
    if not _is_protocol(wanted):
        return isinstance(item, wanted) or wanted in lineage(type(item))
    declared = _declared_names(type(item))  # A property must not run.
    return all(name in declared or hasattr(item, name) for name in _protocol_members(wanted))


def _is_protocol(cls: type) -> bool:
    """Tell if `cls` is a protocol to mypy. `Sized` and its like are ABCs at run time."""
    is_abc = cls.__module__ in _WITH_ABC_PROTOCOLS and "__subclasshook__" in vars(cls)
    return is_abc or is_protocol(cls)


def _protocol_members(protocol: Any) -> frozenset[str]:
    return get_protocol_members(protocol) if is_protocol(protocol) else protocol.__abstractmethods__


def _declared_names(cls: type) -> frozenset[str]:
    """Return the names that the bodies of `cls` and of its bases define or annotate."""
    is_hashable = type(cls).__hash__ is not None
    if is_hashable and cls in _declared:
        return _declared[cls]
    names = set(vars(object)) - _ORDERINGS
    for base in [dict] if is_typed_dict(cls) else cls.__mro__[:-1]:
        names.update(vars(base), _fields(base))
    if is_hashable:
        _declared[cls] = frozenset(names)
    return frozenset(names)


def _fields(cls: type) -> Iterator[str]:
    """Yield the attributes that the body of `cls` declares, and that only its instances have."""
    with suppress(ValueError):  # A proxy's `__annotations__` may be a property.
        annotations = get_annotations(cls, format=Format.STRING)
        yield from (name for name, written in annotations.items() if "InitVar[" not in written)
    yield from (field.name for field in vars(cls).get("__attrs_attrs__", ()))


def _may_set_attributes(cls: type) -> bool:
    """Tell if mypy may know attributes of `cls` that no class body declares."""
    if is_typed_dict(cls) or _is_protocol(cls):
        return False
    if "__getattr__" in _declared_names(cls):
        return True
    return bool(cls.__dictoffset__) and any(map(_has_written_method, cls.__mro__[:-1]))


def _has_written_method(cls: type) -> bool:
    """Tell if `cls` has an instance method, apart from those that `@dataclass` adds."""
    methods = {
        name
        for name, value in vars(cls).items()
        if hasattr(type(value), "__get__")
        and not issubclass(type(value), classmethod | staticmethod)
    }
    constructor = "__post_init__" if _has_generated_init(cls) else "__init__"
    return constructor in methods or any(not name.startswith("__") for name in methods)


def _has_generated_init(cls: type) -> bool:
    return bool(getattr(vars(cls).get("__dataclass_params__"), "init", False))


def _keys(typed_dict: Any) -> frozenset[str]:
    keys: frozenset[str] = typed_dict.__required_keys__ | typed_dict.__optional_keys__
    return keys


def _needed_keys(typed_dict: Any) -> frozenset[str]:
    """Return the keys that another TypedDict must declare, to pass for this one."""
    read_only: frozenset[str] = getattr(typed_dict, "__readonly_keys__", frozenset())
    return _keys(typed_dict) - (read_only - _required_keys(typed_dict))


def _required_keys(typed_dict: Any) -> frozenset[str]:
    # `__required_keys__` overlooks a `NotRequired` in an annotation that is a string.
    written = get_annotations(typed_dict, format=Format.STRING)
    required = typed_dict.__required_keys__
    return frozenset(key for key in required if "NotRequired[" not in written[key])
