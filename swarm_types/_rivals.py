"""Chooses between rivals: unrelated definitions of one name, of which some are extensions.

The choice goes by the modules that the caller's variables hold, and so never changes with a file on
disk. `swarm_types_mypy.model.scope` is the same rule over mypy's import statements.
"""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from inspect import CO_OPTIMIZED
from itertools import chain
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any, NamedTuple
from weakref import finalize, ref

from ._compat import lazy_imports
from ._definition import Definition, check_family, two_overrides
from ._element_type import lineage

_extensions: dict[int, str] = {}
"""The home of each extension, by the id of its function."""


def home_of(namespace: Mapping[str, Any]) -> str:
    """Name a module by its file, as a script may run twice: as `__main__`, and by its name."""
    return str(namespace.get("__file__") or namespace.get("__name__"))


def caller_of(name: str) -> FrameType:
    """Return the frame that asks for the attribute `name`, skipping our frames and any proxy's."""
    frame = sys._getframe(1)
    while frame.f_back and _passes_on(frame, name):
        frame = frame.f_back
    return frame


def run_lazy_imports(name: str) -> None:
    """Load the extensions that the code which asks for `name` imports, if Python has put that off.

    The lookup's lock must be free, as an import may wait for another thread that needs it.
    """
    if lazy_imports.are_the_default():
        lazy_imports.run_in(caller_of(name).f_globals)


def _passes_on(frame: FrameType, name: str) -> bool:
    if frame.f_globals.get("__package__") in ("swarm_types", "swarm_types.django"):
        return True
    if frame.f_code.co_name not in ("__getattr__", "__getattribute__"):
        return False
    # A proxy was itself asked for the name. Any other such method makes a call of its own.
    return any(type(value) is str and value == name for value in frame.f_locals.values())


class Holding(NamedTuple):
    """A variable of the caller, and the module that it holds, or holds a function or class of."""

    variable: str
    value: object
    is_local: bool
    home: str | None
    """`None` for a submodule that Python may have put into its package's variables unasked."""
    package: str | None
    """The module's name, if it is a package. `import package.module` leaves only that behind."""

    def may_have_imported(self, module: str) -> bool:
        return self.package is not None and f"{module}.".startswith(f"{self.package}.")


def note_extension(function: object, home: str) -> None:
    """Note where `function` is defined, as a decorator may have given it another `__module__`."""
    with suppress(TypeError):  # Without a weak reference, the entry could outlive its id.
        finalize(function, _extensions.pop, id(function), None)
        _extensions[id(function)] = home


def holdings(frame: FrameType) -> Iterator[Holding]:
    """Yield the module of `frame`, and what its variables hold."""
    namespace = frame.f_globals
    yield Holding("__name__", namespace.get("__name__"), False, home_of(namespace), None)
    for variable, value, is_local in _variables(frame):
        home = package = None
        # isinstance() would read `__class__`, and so make a lazy object load itself.
        if issubclass(type(value), ModuleType):
            held = _namespace_of(value)
            is_submodule = held.get("__name__") == f"{namespace.get('__name__')}.{variable}"
            home = None if is_submodule and not is_local else home_of(held)
            package = held.get("__name__") if is_submodule or "__path__" in held else None
        elif id(value) in _extensions:
            home = _extensions[id(value)]
        elif not is_local:  # A function's own variables hold all sorts of classes and callbacks.
            home = _defining_home(value)
        if home or package:
            yield Holding(variable, value, is_local, home, package)


def _variables(frame: FrameType) -> Iterator[tuple[str, object, bool]]:
    """Yield the name and value of each variable that an import may set, and if it is local."""
    for variable, value in list(frame.f_globals.items()):
        yield variable, value, False
    code = frame.f_code
    if code.co_flags & CO_OPTIMIZED:  # A function, and not the body of a module or a class.
        parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        for variable, value in list(frame.f_locals.items()):
            if variable not in parameters:
                yield variable, value, True


def _defining_home(value: Any) -> str | None:
    """Return the home of the module at whose top level the function or class `value` stands."""
    if not issubclass(type(value), type | FunctionType):
        return None
    module = sys.modules.get(str(getattr(value, "__module__", "")))
    namespace = _namespace_of(module) if issubclass(type(module), ModuleType) else {}
    return home_of(namespace) if value.__qualname__ in namespace else None


def _namespace_of(module: object) -> Mapping[str, Any]:
    """Return the variables of `module`. Unlike `vars`, this does not make a lazy module load."""
    namespace: Mapping[str, Any] = object.__getattribute__(module, "__dict__")
    return namespace


class Candidate(NamedTuple):
    owner: type
    """`object` for a structural extension, which comes after the definitions of any class."""
    definition: Definition


class Answer(NamedTuple):
    """The rival that one place in the code means."""

    definition: Definition
    reason: Holding
    size: int
    """How many globals the caller had. One more may come from the import of another rival."""

    def holds_in(self, caller: FrameType) -> bool:
        variables = caller.f_locals if self.reason.is_local else caller.f_globals
        is_still_held = variables.get(self.reason.variable) is self.reason.value
        return is_still_held and len(caller.f_globals) == self.size


class Answers:
    """The answers for one element type and name, by the place in the code."""

    def __init__(self) -> None:
        # A key has the id of a code object, because code from two modules may compare equal.
        self._by_place: dict[tuple[int, int], tuple[Answer, ref[CodeType]]] = {}

    def get(self, caller: FrameType) -> Answer | None:
        answer, _ = self._by_place.get((id(caller.f_code), caller.f_lasti), (None, None))
        return answer if answer and answer.holds_in(caller) else None

    def set(self, caller: FrameType, answer: Answer) -> None:
        by_place, place = self._by_place, (id(caller.f_code), caller.f_lasti)
        by_place[place] = answer, ref(caller.f_code, lambda _: by_place.pop(place, None))


class Choice(NamedTuple):
    """The definitions of one name along the lineage of `element`, and what a caller holds."""

    element: type
    candidates: list[Candidate]
    holdings: list[Holding]

    def counted(self) -> list[Definition]:
        """Return the definitions that count for the caller, the nearest first."""
        families = self._families()
        counted: list[Definition] = []
        for base in lineage(self.element):
            here = [one for owner, one in self.candidates if owner is base]
            here = [one for one in here if one.family in families]
            if len(here) > 1 and here[0].function and len(families) == 1:
                here = self._of_twins(base, here, is_nearest=not counted)
            counted += here
        return counted

    def reason_for(self, chosen: Definition) -> Holding:
        """Return the variable that brings the family of `chosen` into scope.

        For a method no variable does, and the caller's own module stands in.
        """
        family = self._where(lambda one: bool(one.function) and one.family == chosen.family)
        held = (holding for one in family for holding in self.holdings if holding.home == one.home)
        nearby = (
            holding
            for one in family
            for holding in self.holdings
            if holding.may_have_imported(one.module)
        )
        return next(chain(held, nearby, self.holdings))

    def closeness(self) -> tuple[bool, bool]:
        """Tell if there is a method or a held extension, and if there is one in a held package."""
        is_certain = self._where(lambda one: not one.function or self._is_held(one))
        return bool(is_certain), not is_certain and bool(self._where(self._is_nearby))

    def _families(self) -> set[object]:
        """Return the families of the extensions that the caller holds, or else of the methods."""
        if held := self._where(self._is_held):
            self._check_unrelated_methods(held[0])
            return {one.family for one in held}
        methods, nearby = self._where(lambda one: not one.function), self._where(self._is_nearby)
        families = {one.family for one in (*methods, *nearby)}
        if nearby and len(families) > 1:
            raise self._cannot_tell([*methods, *nearby])
        everything = {one.family for _, one in self.candidates}
        return families or (everything if len(everything) == 1 else set())

    def _check_unrelated_methods(self, extension: Definition) -> None:
        """An extension wins over a method, unless their classes meet only in a subclass.

        mypy may then have seen either class as the element type, and so either definition. A
        structural extension never wins, as a class may have its members' names and yet not fit.
        """
        *_, (root, first) = (one for one in self.candidates if one[1].family == extension.family)
        for owner, one in self.candidates:
            are_related = not first.shape and (root in lineage(owner) or owner in lineage(root))
            if not (one.function or are_related):
                check_family(self.element, one, extension)

    def _of_twins(self, owner: type, twins: list[Definition], is_nearest: bool) -> list[Definition]:
        """Of several overrides for one class, only one that the caller holds counts."""
        held, nearby = list(filter(self._is_held, twins)), list(filter(self._is_nearby, twins))
        if is_nearest and len(held) > 1:
            raise two_overrides(owner, held[1], held[0])
        if is_nearest and not held and len(nearby) > 1:
            raise self._cannot_tell(nearby)
        return held or nearby

    def _where(self, keep: Callable[[Definition], bool]) -> list[Definition]:
        return [one for _, one in self.candidates if keep(one)]

    def _is_held(self, one: Definition) -> bool:
        return bool(one.function) and any(holding.home == one.home for holding in self.holdings)

    def _is_nearby(self, one: Definition) -> bool:
        """Tell if the caller holds a package of the extension `one`, which it may import."""
        is_in_package = (holding.may_have_imported(one.module) for holding in self.holdings)
        return bool(one.function) and any(is_in_package)

    def _cannot_tell(self, rivals: list[Definition]) -> TypeError:
        package, _, module = rivals[-1].module.rpartition(".")
        return TypeError(
            f"group method {rivals[0].name!r} of {self.element.__name__} may mean "
            f"{' or '.join(one.label for one in rivals[::-1])} here, as the caller holds only "
            f"their package: for an extension, import its module under a name of its own, as in "
            f'"import {package}.{module} as {module}_extensions"'
        )
