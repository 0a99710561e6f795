"""Chooses between rivals: unrelated definitions of one name, of which some are extensions."""

from collections.abc import Callable
from itertools import chain
from types import CodeType, FrameType
from typing import NamedTuple
from weakref import ref

from ._definition import Definition, check_family, two_overrides
from ._element import lineage
from ._scope import Holding


class Candidate(NamedTuple):
    owner: type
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

        mypy may then have seen either class as the element type, and so either definition.
        """
        *_, root = (owner for owner, one in self.candidates if one.family == extension.family)
        for owner, one in self.candidates:
            if not (one.function or root in lineage(owner) or owner in lineage(root)):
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
