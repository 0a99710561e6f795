"""What checked code does with a swarm, perhaps after an upcast, before its group call.

Each function returns the code, the container that mypy then sees, and the value at run time. It
returns `None` if the step does not apply, or is one of the documented holes.
"""

from dataclasses import replace

from . import model
from .containers import SWARM_LIST, SWARM_SET, SWARM_TUPLE

_BUILTIN = SWARM_LIST, SWARM_SET, SWARM_TUPLE

# `listed` and `gathered` return a `SwarmList` and a `SwarmSet` with `of=cls`.
_JOINS = {
    "first.listed() + second.listed()": SWARM_LIST,
    "first.gathered() | second.gathered()": SWARM_SET,
    "first.gathered() ^ second.gathered()": SWARM_SET,
    "first.gathered().union(second.gathered())": SWARM_SET,
}
_UNORDERED = "first.where(bool)", "first.partition(bool)[1]"
_ORDERED = "first.sorted_by(id)", "first.shuffled()"


def join(random, declared, first, second):
    shared = model.shared_classes((*first.element, *second.element))
    if len(shared) > 1:
        return None
    code, container = random.choice(list(_JOINS.items()))
    if declared.container is first.container is second.container is SWARM_TUPLE:
        code, container = "first + second", SWARM_TUPLE
    return code, container, replace(first, container=container, element=tuple(shared))


def chain(random, declared, first, second):
    code = random.choice(_UNORDERED + _ORDERED)
    kept = (SWARM_LIST, SWARM_TUPLE) if code in _ORDERED else _BUILTIN

    def result(container):
        is_kept = any(kind in container.supertypes for kind in kept)
        return _when_cut(container) if is_kept else SWARM_TUPLE

    return code, result(declared.container), replace(first, container=result(first.container))


def _when_cut(container):
    return container.bases[0] if container.is_bare_when_cut else container


def cut(random, declared, first, second):
    if SWARM_LIST in declared.container.supertypes:
        codes = ["first[1:]", "first * 2", "first + first", "first.copy()"]
    elif SWARM_SET in declared.container.supertypes:
        codes = ["first & first", "first | first", "first.copy()"]
    elif SWARM_TUPLE in declared.container.supertypes:
        codes = ["first[1:]", "first * 2"]
    else:
        return None
    value = replace(first, container=_when_cut(first.container))
    return random.choice(codes), _when_cut(declared.container), value


def select(random, declared, first, second):
    (cls,) = declared.element
    if cls.is_generic:
        return None
    value = replace(first, container=SWARM_TUPLE, element=declared.element)
    return f"first.of_class({cls.name})", SWARM_TUPLE, value


def rebuild(random, declared, first, second):
    if not (first.container.is_swarm or first.container.holds):
        return None
    codes = ["type(first)(list(first))", "first.__class__(list(first))"]
    return random.choice(codes), declared.container, first


WITH_ANY_CLASS = [cut, rebuild]
WITH_CHAINABLE = [join, join, join, chain, chain, select, cut, rebuild, rebuild]
