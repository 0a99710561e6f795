"""The group methods that can follow `receiver.` at a prompt. None of the receiver's code runs."""

import ast
import re
from collections.abc import Iterable, Mapping
from inspect import getattr_static
from types import MemberDescriptorType
from typing import Any

from . import _deciding, _lookup
from ._swarm import Swarm

_RECEIVER_START = re.compile(r"(?<![\w.)\]}'\"])(?=[^\W\d]|\[)")


def group_methods(line: str, variables: Mapping[str, Any]) -> tuple[str, list[str]]:
    """Return the unfinished attribute at the end of `line`, and the names that complete it."""
    before, _, begun = line.rpartition(".")
    if begun and not begun.isidentifier():
        return "", []
    try:
        receiver = _value(_receiver(before), variables)
    except (AttributeError, LookupError, TypeError, ValueError):
        return begun, []
    names = [name for name in _names(receiver) if name.startswith(begun)]
    return begun, sorted(name for name in names if begun or not name.startswith("_"))


def _receiver(text: str) -> ast.expr:
    """Return the expression that an attribute at the end of `text` would be read from."""
    for start in _RECEIVER_START.finditer(text):
        try:
            whole = ast.parse(f"{text[start.start() :]}.name", mode="eval").body
        except SyntaxError:
            continue
        if isinstance(whole, ast.Attribute) and whole.attr == "name":
            return whole.value
    raise ValueError("no receiver")


def _value(node: ast.expr, variables: Mapping[str, Any]) -> Any:
    """Evaluate variables, stored attributes, literals and the items of builtins. Refuse a call."""
    match node:
        case ast.Name(id=name):
            return variables[name]
        case ast.List(elts=items):
            return [_value(item, variables) for item in items]
        case ast.Slice(lower=lower, upper=upper, step=step):
            return slice(*(part and _value(part, variables) for part in (lower, upper, step)))
        case ast.Attribute(value=inner, attr=name):
            owner = _value(inner, variables)
            stored = getattr_static(owner, name)
            return stored.__get__(owner) if type(stored) is MemberDescriptorType else stored
        case ast.Subscript(value=inner, slice=key):
            return _item(_value(inner, variables), _value(key, variables))
    return ast.literal_eval(node)


def _item(container: Any, key: Any) -> Any:
    if issubclass(type(container), dict):
        return dict.get(container, key)  # A subscript would add the key to a defaultdict.
    if type(container) in (list, tuple):
        return container[key]
    raise TypeError("a subscript of this class may run its code")


def _names(receiver: object) -> Iterable[str]:
    cls = type(receiver)
    # To look into any other collection may run a query, or use up its elements.
    builtin = next((one for one in _deciding.BUILTINS if issubclass(cls, one)), None)
    if builtin is None or Swarm in cls.__mro__:  # IPython finds those of a swarm through `dir`.
        return ()
    try:
        items = list(builtin.__iter__(receiver))
        classes = set(map(type, items))
    except TypeError:  # An element's class is unhashable, and so has no group methods.
        return ()
    if not items:
        return ()
    by_class = [
        name
        for name in _lookup.definitions(type(items[0]))
        if name in _lookup.definitions(_deciding.shared_class(classes, name))
    ]
    return {*by_class, *_lookup.names_taking(items)}
