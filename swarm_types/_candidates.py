"""Every definition of one name in the program, for a collection whose elements cannot be seen."""

import sys
from collections.abc import Iterator
from typing import NamedTuple

from . import _lookup
from ._element_type import with_subclasses
from ._modules import NamedModule


class Candidates(NamedTuple):
    """The runtime knows the definitions that are loaded. The compiler may know of more."""

    name: str
    home: NamedModule | None = None
    """The module of the definition, if the compiler has seen just one."""
    labels: tuple[str, ...] = ()
    """The labels of the first few definitions that it has seen."""

    def only_owner(self) -> type | None:
        """Return the class that has the group method, if the program has just one definition."""
        if len(self.labels) > 1:
            return None
        loaded = _loaded(self.name)
        if not loaded and self.home:
            self.home.get(may_import=True)
            loaded = _loaded(self.name)
        return loaded[0].owner if len(loaded) == 1 else None

    def advice(self, why: str) -> str:
        """Say what to do about a receiver of which `why` holds, if the name has a definition."""
        labels = sorted({*self.labels, *(one.label for one in _loaded(self.name))})
        if not labels:
            return ""
        return (
            f"its element type is unknown and {why}, so nothing shows that it means "
            f"{' or '.join(labels)}: annotate the receiver, or make it a swarm"
        )


class _Candidate(NamedTuple):
    owner: type
    label: str


def _loaded(name: str) -> list[_Candidate]:
    """Return the definitions of `name` that are loaded. An override counts as one more."""
    for method in list(_lookup.unclaimed):
        if owner := _class_named(method.__module__, method.__qualname__.rpartition(".")[0]):
            _lookup.definitions(owner)  # This claims the method.
    # A class statement that has run again, as in a notebook, counts only in its latest form.
    latest: dict[tuple[str, str, str], _Candidate] = {}
    for owner in filter(_is_current, _lookup.owners(name)):
        for definition in _lookup.own(owner, name):
            found = [_Candidate(owner, definition.label)]
            if not definition.function:
                found += _overrides(owner, definition.attribute)
            for one in found:
                latest[one.owner.__module__, one.owner.__qualname__, one.label] = one
    # The first class of a shape fits it, so the lookup can start there.
    structural = {one.label: one.shape.members[0] for one in _lookup.structural(name) if one.shape}
    return [*latest.values(), *(_Candidate(cls, label) for label, cls in structural.items())]


def _overrides(owner: type, attribute: str) -> Iterator[_Candidate]:
    """Yield the overrides in the subclasses of `owner`, as an override needs no mark."""
    for cls in with_subclasses(type.__subclasses__(owner)):
        if isinstance(vars(cls).get(attribute), classmethod) and _is_current(cls):
            yield _Candidate(cls, f"{cls.__name__}.{attribute}")


def _class_named(module: str, qualname: str) -> type | None:
    found: object = sys.modules.get(module)
    for part in qualname.split("."):
        found = getattr(found, "__dict__", {}).get(part)
    return found if isinstance(found, type) and found.__qualname__ == qualname else None


def _is_current(cls: type) -> bool:
    named = _class_named(cls.__module__, cls.__qualname__)
    return named is None or named is cls
