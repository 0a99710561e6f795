"""Writes a program as Python, and remembers what stands on which line."""

from textwrap import indent
from zlib import crc32

from .containers import COLLECTION, FIXED_TUPLE
from .program import SIGNATURES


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
        if module.extensions:
            self._add("CONSTANT = 0")
        for container in module.containers:
            self._add(container.source)
        for index, call in enumerate(module.calls):
            if call.is_early:
                self._early_case(call, index)
            else:
                self._case(call, index, self._call(call, index))
        for imported in module.last_imports:
            self._add(f"from . import {imported.name}")

    def _add(self, text, *place):
        for line in text.split("\n"):
            self.lines.append(line)
            if place:
                self.places[len(self.lines)] = place

    def _imports(self, module):
        for imported in module.imports:
            names = [cls.name for cls in imported.classes]
            names += [each.annotation.removesuffix("[{}]") for each in imported.containers]
            forms = ["import {0}.{1} as {1}", "from {0} import {1}", "from . import {1}"]
            if imported.extensions:
                forms.append(f"from .{{1}} import {imported.extensions[0].attribute} as _{{1}}")
            form = _vary(forms, self._package, module.name, imported.name)
            form = f"from .{{1}} import {', '.join(names)}" if names else form
            form = "import {0}.{1}" if imported in module.by_package else form
            self._add(form.format(self._package, imported.name), module, "import")
        for imported in module.by_constant:
            self._add(f"from .{imported.name} import CONSTANT as _{imported.name}")
        for imported in module.typing_imports:
            self._add(f"if TYPE_CHECKING:\n    from . import {imported.name}")

    def _class(self, cls):
        bases = [base.annotation for base in cls.bases] or ["Root"] * cls.is_chainable
        bases += ["Generic[E]"] * cls.is_generic
        if any(method.is_abstract for method in cls.methods.values()):
            bases.append("metaclass=ABCMeta")
        self._add(f"class {cls.name}({', '.join(bases)}):", cls, "class")
        for method in cls.methods.values():
            lines = [*self._marks(method), *["@abstractmethod"] * method.is_abstract]
            takes = method.takes.annotation
            if method.takes is COLLECTION:
                takes = _vary([takes, "Group[{}]"], self._package, method.label)
            first = f"cls, items: {takes.format('Self')}"
            lines += _function(method, first, "cls", f"super().{method.attribute}")
            if method.is_overloaded:
                lines[:0] = _overloads(method, first)
            self._add("\n".join(f"    {line}" for line in lines), method, "definition")
        self._add("    pass")

    def _marks(self, method):
        if not method.name:
            return ["@classmethod"]
        options = _options(method, method.attribute, False)
        spellings = [[f"@group({', '.join(options)})" if options else "@group", "@classmethod"]]
        if method.name == method.attribute:
            spellings.append(["@groupproperty" if method.is_property else "@groupmethod"])
        return _vary(spellings, self._package, method.label, "marks")

    def _extension(self, extension, module):
        above = extension.overrides
        if above is None:
            options = _options(
                extension, "" if extension.loses_name else extension.attribute, False
            )
        else:
            for home in module.imports:
                if above in home.extensions:
                    self._add(f"from .{home.name} import {above.attribute}")
            options = [f"overrides={above.attribute}"]
            options += _options(extension, above.name, above.is_property)
        lines = [f"@extend({', '.join([extension.owner.name, *options])})"]
        lines += ["@without_wraps"] * extension.loses_name
        first = f"items: {extension.takes.annotation.format(extension.owner.annotation)}"
        lines += _function(extension, first, "None", above and above.attribute)
        self._add("\n".join(lines), extension, "definition")

    def _call(self, call, index):
        """Write a function that makes the call, and return its name."""
        passed = [call.step.declared] if call.step else call.declared
        annotation = " | ".join(self._declared(each, index) for each in passed)
        if call.is_variable:
            self._add(f'R{index} = TypeVar("R{index}", bound={annotation})')
            annotation = f"R{index}"
        parameters, setup = f"receiver: {annotation}", "pass"
        if call.guard:
            wider, setup = (part.format(annotation) for part in call.guard)
            parameters = f"receiver: {wider}"
        if call.step:
            parameters = f"first: {annotation}, second: {annotation}"
            setup = f"receiver = {call.step.code}"
        if call.declared[0].variable != "Self":
            self._body(call, f"def call{index}({parameters}) -> object:", setup, "")
            return f"call{index}"
        (host,), (guest,) = call.declared[0].element, call.value.element
        self._add(f"class {host.name}({_names(host.bases)}):\n    @classmethod", host, "class")
        self._body(call, f"def call(cls, {parameters}) -> object:", setup, "    ")
        self._class(guest)
        return f"{guest.name}.call"

    def _body(self, call, header, setup, margin):
        inner = f"{margin}    "
        self._add(f"{margin}{header}\n{indent(setup, inner)}", call, "setup")
        self._add(indent(_statement(call), inner), call, "call")
        self._add(f"{inner}return receiver, KEPT.pop()", call, "setup")

    def _early_case(self, call, index):
        (host,) = call.value.element
        self._add(f"def case{index}() -> object:", call, "setup")
        self._add(f"    class {host.name}({_names(host.bases)}):", host, "class")
        self._add(f'        receiver: "list[{host.name}]" = []', call, "setup")
        self._add(f"        {_statement(call)}", call, "call")
        self._add(f"    return {host.name}.receiver, KEPT.pop()", call, "setup")

    def _declared(self, declared, index):
        element = declared.variable or self._spelled(declared)
        if element == "T":
            element = f"T{index}"
            self._add(f'{element} = TypeVar("{element}", bound={_element(declared)})')
        return declared.container.annotation.format(element)

    def _spelled(self, typed):
        """Return the element type of `typed`, for which this may first write an alias."""
        element, alias = _element(typed), f"Alias{len(self.lines)}"
        values = [*[None] * 12, element, f'"{element}"', f"Same[{element}]"]
        value = _vary(values, self._package, alias)
        if value is None or typed.container is FIXED_TUPLE:
            return element
        self._add(f'{alias} = TypeAliasType("{alias}", {value})')
        return alias

    def _case(self, call, index, function):
        """Write a function that makes the values, and passes them to `function`."""
        recipes = [self._recipe(value) for value in call.made]
        self._add(f"def case{index}() -> object:", call, "setup")
        names = ["made", "other"][: len(recipes)]
        for value, recipe, name in zip(call.made, recipes, names, strict=True):
            declared = "object" if value.mistake == "narrow" else _union(value.element)
            items = "items" if name == "made" else "others"
            self._add(f"    {items}: list[{declared}] = [{_items(value)}]", call, "setup")
            # The inferred type of a tuple would name the classes of its items.
            exact = f": tuple[{_element(value)}]" * (value.container is FIXED_TUPLE)
            self._add(f"    {name}{exact} = {recipe.replace('items', items)}", call, "make")
        self._add(f"    return {function}({', '.join(names)})", call, "pass")

    def _recipe(self, value):
        """Return the expression that makes `value`, for which this may first write aliases."""
        if value.container is FIXED_TUPLE:
            return value.recipe.format(_items(value))
        if value.mistake or "of=" in value.recipe:
            return value.recipe.format(_element(value))
        element = self._spelled(value)
        recipe, cls = value.recipe.format(element), value.container.annotation.format(element)
        alias = f"Made{len(self.lines)}"
        is_annotated = value.container.is_swarm and _vary(range(6), self._package, alias) == 0
        if is_annotated and recipe.startswith(cls):
            self._add(f'{alias} = Annotated[{cls}, "a remark"]')
            return recipe.replace(cls, alias, 1)
        return recipe


def _statement(call):
    return call.position.format(f"Anything(reveal_type(receiver.{call.name}{call.arguments}))")


def _items(value):
    return ", ".join(f"{cls.annotation}()" for cls in value.items)


def _vary(choices, *key):
    return choices[crc32(repr(key).encode()) % len(choices)]


def _names(classes):
    return ", ".join(cls.annotation for cls in classes)


def _union(classes):
    return " | ".join(cls.annotation for cls in classes)


def _element(typed):
    return (_names if typed.container is FIXED_TUPLE else _union)(typed.element)


def _options(definition, default_name, default_property):
    name = [f'name="{definition.name}"'] * (definition.name != default_name)
    is_property = definition.is_property
    return name + [f"property={is_property}"] * (is_property != default_property)


def _header(definition, parameters):
    result = f'Ran[Literal["{definition.label}"] | Any]'
    return f"def {definition.attribute}({parameters}) -> {result}:"


def _overloads(method, first):
    for parameters in first, f"{first}, {SIGNATURES[method.signature].format('')}":
        yield from ("@overload", "@classmethod", f"{_header(method, parameters)} ...")


def _function(definition, first, cls, overridden):
    above = f"{overridden}(items, times)" if definition.calls_super else "None"
    return [
        _header(definition, f"{first}, {SIGNATURES[definition.signature].format(' = 0')}"),
        f'    return Ran("{definition.label}", {cls}, items, times, {above})',
    ]
