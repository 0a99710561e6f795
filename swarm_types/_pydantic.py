"""A swarm as a pydantic field. Core schemas are plain dicts, so pydantic is never imported."""

import sys
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from copy import copy
from typing import Any, Self, TypeVar, get_args

from ._builtin import BuiltinSwarm, has_constructor, rebuilt
from ._classes import subscript
from ._collections import SwarmList
from ._dispatch import Fallback
from ._element_type import (
    PLACEHOLDER,
    ElementTypeError,
    declared_by,
    element_class,
    element_or_none,
    is_left_to_class,
    is_left_to_instance,
    written_element,
)
from ._structure import passes_for
from ._swarm import Swarm, View


def core_schema(cls: Any, source: Any, handler: Any) -> Any:
    """Return the schema of `source`, which is the swarm class `cls` or an alias of it."""
    has_fields = hasattr(cls, "__dataclass_fields__") or hasattr(cls, "__pydantic_fields__")
    if has_fields or issubclass(cls, Mapping):  # A list of the elements would lose the rest.
        return handler(source)
    if is_left_to_instance(cls) and is_left_to_class(cls, declared_by(source)):  # A query set.
        return handler(source)
    field = _Field(cls, source)
    arguments = (field.declared, ...) if field.builtin is tuple else field.declared
    items = handler.generate_schema(field.builtin[arguments])
    array = handler.generate_schema(list[field.declared])  # type: ignore[name-defined]
    if field.builtin is set:
        array["metadata"] = {"pydantic_js_updates": {"uniqueItems": True}}
    # JSON skips the wrapper, which would turn it into Python objects that strict mode refuses.
    # It is read as a list even for a set, or pydantic would call a length limit "minLength".
    either = {
        "type": "json-or-python",
        "json_schema": array,
        "python_schema": _validator("function-wrap", field.keep, items),
    }
    dump = {"type": "function-wrap", "function": field.dump, "schema": items}
    return _validator("function-after", field.build, either) | {"serialization": dump}


def _validator(kind: str, function: Callable[..., Any], schema: object) -> dict[str, Any]:
    return {"type": kind, "function": {"type": "no-info", "function": function}, "schema": schema}


class _Field:
    def __init__(self, cls: Any, source: Any) -> None:
        self.cls = cls
        other = set if issubclass(cls, set | frozenset) else list
        self.builtin: Any = getattr(cls, "_swarm_builtin", other)
        self.declared = written_element(cls, source)
        if self.declared is None or self.declared is Self:
            raise ElementTypeError(
                f"a field of type {cls.__name__} needs the class of its elements: write "
                f"{cls.__name__}[{PLACEHOLDER}], with the name in quotes inside that class itself"
            )
        # A generic model gets a schema before it gets its type arguments.
        is_open = isinstance(self.declared, TypeVar)
        self.element = None if is_open else element_class(self.declared)
        maker, arguments = SwarmList if cls is Swarm else cls, get_args(source)
        self.make = subscript(maker, arguments) if arguments and not is_open else maker

    def keep(self, value: Any, validate_items: Callable[[object], Any]) -> Any:
        """Validate the items of `value`. Return a swarm if `value` is one that fits the field."""
        if not isinstance(value, Swarm):
            return validate_items(value)
        given = self.builtin(value)
        items = validate_items(given)
        if not self._is_fit(value):
            return items
        is_unchanged = Counter(map(id, given)) == Counter(map(id, items))
        if isinstance(value, BuiltinSwarm) and isinstance(value, self.builtin):
            # The field gets a copy, as pydantic makes of a list.
            if is_unchanged and not has_constructor(type(value)):
                return copy(value)
            if isinstance(new := rebuilt(value, items), self.cls):
                return new
        return value if is_unchanged else items  # Only its class knows how to copy it.

    def _is_fit(self, swarm: Any) -> bool:
        """Tell if mypy would let `swarm` stand in this field."""
        element = element_or_none(swarm)
        if element is None or not isinstance(swarm, self.cls):
            return False
        is_covariant = not issubclass(self.cls, list | set)
        if self.element is None or self.element is element:
            return True
        return is_covariant and passes_for(element, self.element)

    def build(self, items: Collection[Any]) -> Any:
        if isinstance(items, Swarm):
            return items
        name = self.cls.__name__
        problem = f"{name}(items) does not make a {name} of the items: pass an instance of {name}"
        try:
            swarm = self.make(items)
        except TypeError as error:
            raise ValueError(f"{problem} ({error})") from error
        if items and not len(swarm):  # Its first parameter is something else, such as a name.
            raise ValueError(problem)
        return swarm

    def dump(self, value: Any, dump_items: Callable[[object], Any]) -> Any:
        # In a union, pydantic offers each member's serializer values of the other members too.
        return dump_items(self.builtin(value) if isinstance(value, Swarm) else value)


class _ViewSerializer:
    """Serializes a view as a list where no type is declared for it.

    pydantic asks such a value for `__pydantic_serializer__`, unless it is a builtin collection.
    """

    def __get__(self, swarm: object, cls: type) -> Any:
        core = sys.modules.get("pydantic_core")
        if not (core and isinstance(swarm, View)):
            raise AttributeError("__pydantic_serializer__")
        # Unlike a plain function, a wrapping one passes `include=` and `exclude=` on.
        as_list = {"type": "function-wrap", "function": _dump_as_list, "schema": {"type": "any"}}
        return core.SchemaSerializer({"type": "any", "serialization": as_list})


def _dump_as_list(view: Collection[object], dump: Callable[[object], Any]) -> Any:
    return dump(list(view))


def add_hooks() -> None:
    """Give swarms the attributes that pydantic looks for."""
    Fallback.__pydantic_serializer__ = _ViewSerializer()
    Swarm.__get_pydantic_core_schema__ = classmethod(core_schema)  # type: ignore[attr-defined]
