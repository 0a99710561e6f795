"""Writes the half-typed part of a program as Python."""

from textwrap import indent

from ..program import Module
from ..source import Source
from .receivers import FAKES
from .settings import SETTINGS

_OPTIONS = "allow-untyped-defs, allow-untyped-calls, allow-untyped-decorators"


def sources(program):
    """Return the source of each half-typed module, by its full name."""
    part = program.half_typed
    plain = [*part.relays, part.rare.imported, part.rare.aside]
    written = {module.name: Source(program, module) for module in plain}
    written["optional"] = _Optional(program)
    written[part.caller.name] = _Caller(program)
    return {f"{program.name}.{name}": source for name, source in written.items()}


def _optional_classes(part):
    sites = [site for site in part.sites if site.absent and site.absent.condition is None]
    return [site.declared.element[0] for site in sites]


class _Optional(Source):
    """A module that mypy can read and Python cannot import."""

    def __init__(self, program):
        super().__init__(program, Module("optional", []))
        self._add("import not_installed  # type: ignore[import-not-found]")
        for cls in _optional_classes(program.half_typed):
            self._add(f"from .{program.half_typed.caller.name} import {cls.bases[0].name}")
            self._class(cls)


class _Caller(Source):
    def __init__(self, program):
        part = program.half_typed
        super().__init__(program, part.caller)
        self._add(f"# mypy: {_OPTIONS}, check-untyped-defs={part.checks_untyped_defs}")
        self._add("from half_typed_prelude import *")
        executed = "\n".join(Source(program, part.rare.executed).lines)
        self._add(f'EXECUTED = {{**globals(), "__name__": "{program.name}.executed"}}')
        self._add(f"exec({executed!r}, EXECUTED)")
        for cls in _optional_classes(part):
            self._add(f"try:\n    from .optional import {cls.name}\nexcept ImportError:\n    pass")
        self._add("SITES: list[Any] = []")
        for index, site in enumerate(part.sites):
            if site.absent and site.absent.condition:
                self._conditional_class(site.declared.element[0], site.absent)
            self._site(site, f"site{index}")
            makers = ", ".join(f"lambda: {_made(each, site)}" for each in site.receivers)
            # As text, the receivers cost mypy no time and give it no hints.
            self._add(f"SITES.append((site{index}, eval({f'[{makers}]'!r})))")

    def _conditional_class(self, cls, absent):
        self._add(f"if {absent.condition}:\n    {_empty_class(cls)}")
        if absent.replacement:
            self._add(f"else:\n    {_empty_class(absent.replacement)}")

    def _site(self, site, function):
        self._add(SETTINGS[site.setting].source.format(function, _annotation(site.declared)))
        call = f"Anything({site.expression}.{site.name}{site.arguments})"
        statement = site.position.format(call)
        if site.branch:
            statement = site.branch.format(indent(statement, "    "))
        self._add(indent(statement, "    "), site, "call")
        self._add("    return KEPT.pop()")


def _empty_class(cls):
    return f"class {cls.name}({cls.bases[0].annotation}): ..."


def _annotation(declared):
    if declared is None:
        return ""
    element = declared.element[0].annotation if declared.element else "Any"
    return declared.container.annotation.format(element)


def _made(receiver, site):
    items = ", ".join(FAKES.get(cls, f"{cls.annotation}()") for cls in receiver.items)
    return receiver.recipe.replace("items", f"[{items}]").replace("NAME", site.name)
