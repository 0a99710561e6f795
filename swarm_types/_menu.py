"""`menu`: list the methods and properties that a swarm and all its elements offer."""

import inspect
import sys
from collections.abc import Callable, Iterator
from functools import partial, partialmethod
from inspect import Parameter, Signature
from types import ClassMethodDescriptorType, FunctionType, MethodType
from typing import Any, Literal, NamedTuple

from typing_extensions import Format

from . import _lookup
from ._each import each
from ._element_type import element_or_error
from ._rivals import run_lazy_imports
from ._swarm import Swarm, element_type

Kind = Literal["group method", "group property", "method", "property"]

_NOT_ON_INSTANCES = classmethod, staticmethod, ClassMethodDescriptorType, partial
# An annotation may name what only mypy imports.
_UNEVALUATED: Any = {"annotation_format": Format.FORWARDREF} if sys.version_info >= (3, 14) else {}


class MenuItem(NamedTuple):
    """One method or property in a menu. `call(...)` runs it, with the arguments of `signature`."""

    name: str
    kind: Kind
    signature: Signature
    summary: str
    call: Callable[..., Any]


class _Message(NamedTuple):
    kind: Kind
    function: Callable[..., Any]


def menu(swarm: Swarm[object], /) -> list[MenuItem]:
    """List the group methods of `swarm`, and the public methods and properties of all its elements.

    The list is sorted by name. An item of the kind `method` or `property` is applied to each
    element, and gives a list of the results. It is listed only if every element has it.
    """
    element = element_type(swarm)
    run_lazy_imports("menu")
    items = [*_group_items(swarm), *_element_items(swarm, element)]
    return sorted(items, key=lambda item: item[:2])


def _group_items(swarm: Swarm[object]) -> Iterator[MenuItem]:
    element = element_or_error(swarm)  # Unlike `element_type`, this keeps a union.
    for name in _lookup.names(element, swarm):
        if not name.startswith("_"):
            try:
                definition = _lookup.lookup(element, name, swarm)
            except AttributeError:  # The caller imports none of its rival extensions.
                continue
            kind: Kind = "group property" if definition.is_property else "group method"
            method = definition.method(element_type(swarm))
            yield _item(name, _Message(kind, method), MethodType(method, swarm))


def _element_items(swarm: Swarm[object], element: type) -> Iterator[MenuItem]:
    classes = dict.fromkeys(item.__class__ for item in swarm) or [element]
    tables = [_messages(cls) for cls in classes]
    declared = _messages(element)
    for name in set(tables[0]).intersection(*tables):
        message = _shared([table[name] for table in tables], declared.get(name))
        if message and message.kind == "property":
            yield _item(name, message, partial(_read, swarm, name))
        elif message:
            yield _item(name, message, getattr(each(swarm), name))


def _messages(cls: type) -> dict[str, _Message]:
    """Return the public instance methods and properties of `cls`, running none."""
    namespace = {name: value for base in cls.__mro__[::-1] for name, value in vars(base).items()}
    found = {}
    for name, value in namespace.items():
        # isinstance() would read `__class__`, and so make a lazy object load itself.
        kind = type(value)
        if name[:1] == "_" or issubclass(kind, _NOT_ON_INSTANCES) or not hasattr(kind, "__get__"):
            continue
        if issubclass(kind, partialmethod):
            found[name] = _Message("method", getattr(cls, name))
        elif callable(value):
            found[name] = _Message("method", value)
        elif callable(getter := getattr(value, "fget", None)):
            found[name] = _Message("property", getter)
        # A decorator that is not callable itself, such as cached_property or singledispatchmethod.
        elif isinstance(function := getattr(value, "func", None), FunctionType):
            is_read = any("property" in base.__name__.lower() for base in kind.__mro__)
            found[name] = _Message("property" if is_read else "method", function)
    return found


def _shared(messages: list[_Message], declared: _Message | None) -> _Message | None:
    """Return the message that describes all the elements' `messages`, if they are alike."""
    first, *others = dict.fromkeys(messages)
    if not others:
        return first
    if any(other.kind != first.kind for other in others):
        return None
    signatures = [_signature(message.function) for message in (first, *others)]
    for candidate in filter(None, (declared, first, *others)):
        offered = _signature(candidate.function)
        if candidate.kind == first.kind and all(_accepts(own, offered) for own in signatures):
            return candidate
    return None


def _accepts(own: Signature, offered: Signature) -> bool:
    """Tell if `own` takes both the shortest and the longest call that `offered` allows."""
    every = offered.parameters.values()
    for passed in (every, [one for one in every if one.default is Parameter.empty]):
        args = [one for one in passed if one.kind <= Parameter.POSITIONAL_OR_KEYWORD]
        kwargs = {one.name: one for one in passed if one.kind == Parameter.KEYWORD_ONLY}
        try:
            own.bind(*args, **kwargs)
        except TypeError:
            return False
    return True


def _item(name: str, message: _Message, call: Callable[..., Any]) -> MenuItem:
    signature = _signature(message.function)
    if message.kind == "property":
        signature = signature.replace(parameters=())
    summary = (inspect.getdoc(message.function) or "").partition("\n")[0]
    return MenuItem(name, message.kind, signature, summary, call)


def _read(swarm: Swarm[object], name: str) -> list[Any]:
    return [getattr(item, name) for item in tuple(swarm)]


def _signature(function: Callable[..., Any]) -> Signature:
    """Return the signature of `function` without its receiver."""
    try:
        return inspect.signature(MethodType(function, object()), **_UNEVALUATED)
    except ValueError:  # Some methods written in C have no signature.
        return inspect.signature(lambda *args, **kwargs: None)
