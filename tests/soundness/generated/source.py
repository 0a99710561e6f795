"""Writes a program as Python, and remembers what stands on which line."""

from zlib import crc32

from .containers import COLLECTION, FIXED_TUPLE

# `Literal[...] | Any` lets any definition override any other, yet names one in `reveal_type`.
PRELUDE = """\
from abc import ABC, ABCMeta, abstractmethod
from collections import deque
from collections.abc import Collection, Generator, Iterable, Iterator
from collections.abc import KeysView, Sequence, Set, ValuesView
from copy import copy, deepcopy
from typing import TYPE_CHECKING, Any, Generic, Literal, Self, TypeVar, reveal_type

from swarm_types import Group, Swarm, SwarmList, SwarmSet, SwarmTuple, extend, group

E = TypeVar("E")


class Ran(Generic[E]):
    def __init__(self, label: E, cls: object, items: object, times: int, above: Any) -> None:
        self.label, self.cls, self.items, self.times, self.above = label, cls, items, times, above
"""


class Source:
    """The lines of one module. `places` maps a line's number to `(subject, role)`."""

    def __init__(self, program, module):
        self.lines = []
        self.places = {}
        self._package = program.name
        self._add("from prelude import *")
        self._imports(module)
        for cls in module.classes:
            self._class(cls)
        for extension in module.extensions:
            self._extension(extension, module)
        for container in module.containers:
            self._add(container.source)
        for index, call in enumerate(module.calls):
            self._case(call, index, self._call(call, index))

    def _add(self, text, *place):
        for line in text.split("\n"):
            self.lines.append(line)
            if place:
                self.places[len(self.lines)] = place

    def _imports(self, module):
        for imported in module.imports:
            names = [cls.name for cls in imported.classes]
            names += [each.annotation.removesuffix("[{}]") for each in imported.containers]
            forms = ["import {0}.{1}", "from {0} import {1}", "from . import {1}"]
            if imported.extensions:
                forms.append(f"from .{{1}} import {imported.extensions[0].attribute} as _{{1}}")
            form = _vary(forms, self._package, module.name, imported.name)
            form = f"from .{{1}} import {', '.join(names)}" if names else form
            self._add(form.format(self._package, imported.name), module, "import")
        for imported in module.typing_imports:
            self._add(f"if TYPE_CHECKING:\n    from . import {imported.name}")

    def _class(self, cls):
        bases = [base.name for base in cls.bases]
        if any(method.is_abstract for method in cls.methods.values()):
            bases.append("metaclass=ABCMeta")
        self._add(f"class {cls.name}({', '.join(bases)}):", cls, "class")
        for method in cls.methods.values():
            options = _options(method, method.attribute, False)
            lines = (
                [f"@group({', '.join(options)})" if options else "@group"] if method.name else []
            )
            lines += ["@classmethod", *["@abstractmethod"] * method.is_abstract]
            takes = method.takes.annotation
            if method.takes is COLLECTION:
                takes = _vary([takes, "Group[{}]"], self._package, method.label)
            first = f"cls, items: {takes.format('Self')}"
            lines += _function(method, first, "cls", f"super().{method.attribute}")
            self._add("\n".join(f"    {line}" for line in lines), method, "definition")
        self._add("    pass")

    def _extension(self, extension, module):
        above = extension.overrides
        if above is None:
            options = _options(extension, extension.attribute, False)
        else:
            for home in module.imports:
                if above in home.extensions:
                    self._add(f"from .{home.name} import {above.attribute}")
            options = [f"overrides={above.attribute}"]
            options += _options(extension, above.name, above.is_property)
        lines = [f"@extend({', '.join([extension.owner.name, *options])})"]
        first = f"items: {extension.takes.annotation.format(extension.owner.name)}"
        lines += _function(extension, first, "None", above and above.attribute)
        self._add("\n".join(lines), extension, "definition")

    def _call(self, call, index):
        """Write a function that makes the call, and return its name."""
        annotation = " | ".join(self._declared(each, index) for each in call.declared)
        if call.is_variable:
            self._add(f'R{index} = TypeVar("R{index}", bound={annotation})')
            annotation = f"R{index}"
        result = call.context.format(f"reveal_type(receiver.{call.name}{call.arguments})")
        if call.declared[0].variable != "Self":
            self._add(f"def call{index}(receiver: {annotation}) -> object:", call, "setup")
            self._add(f"    return {result}", call, "call")
            return f"call{index}"
        (host,), (guest,) = call.declared[0].element, call.value.element
        self._add(f"class {host.name}({_names(host.bases)}):\n    @classmethod", host, "class")
        self._add(f"    def call(cls, receiver: {annotation}) -> object:", call, "setup")
        self._add(f"        return {result}", call, "call")
        self._class(guest)
        return f"{guest.name}.call"

    def _declared(self, declared, index):
        element = declared.variable or _element(declared)
        if element == "T":
            element = f"T{index}"
            self._add(f'{element} = TypeVar("{element}", bound={_element(declared)})')
        return declared.container.annotation.format(element)

    def _case(self, call, index, function):
        """Write a function that makes the receiver, and passes it to `function`."""
        value = call.value
        element = _element(value)
        items = ", ".join(f"{cls.name}()" for cls in value.items)
        declared = "object" if value.mistake == "narrow" else _union(value.element)
        made = value.recipe.format(items if value.container is FIXED_TUPLE else element)
        self._add(f"def case{index}() -> object:", call, "setup")
        self._add(f"    items: list[{declared}] = [{items}]", call, "setup")
        # The inferred type of a tuple would name the classes of its items.
        exact = f": {value.container.annotation.format(element)}" * (value.container is FIXED_TUPLE)
        self._add(f"    made{exact} = {made}", call, "make")
        self._add(f"    return made, {function}(made)", call, "pass")


def _vary(choices, *key):
    return choices[crc32(repr(key).encode()) % len(choices)]


def _names(classes):
    return ", ".join(cls.name for cls in classes)


def _union(classes):
    return " | ".join(cls.name for cls in classes)


def _element(typed):
    return (_names if typed.container is FIXED_TUPLE else _union)(typed.element)


def _options(definition, default_name, default_property):
    name = [f'name="{definition.name}"'] * (definition.name != default_name)
    is_property = definition.is_property
    return name + [f"property={is_property}"] * (is_property != default_property)


def _function(definition, first, cls, overridden):
    label = f'"{definition.label}"'
    above = f"{overridden}(items, times)" if definition.calls_super else "None"
    return [
        f"def {definition.attribute}({first}, times: int = 0) -> Ran[Literal[{label}] | Any]:",
        f"    return Ran({label}, {cls}, items, times, {above})",
    ]
