"""`yaml.dump` of a swarm.

PyYAML reads `__reduce__`, as pickle does, but has two limits. It stores the callable by its name,
which an alias or a method lacks. And it cannot load a state that refers to its own object.
"""

import copyreg
import operator
from types import GenericAlias, MethodType
from typing import Any

from .. import _pickling
from .._builtin import BuiltinSwarm
from .._rebuilding import is_ours


def _for_yaml(swarm: Any, reduced: Any) -> Any:
    if isinstance(swarm, BuiltinSwarm) and is_ours(type(swarm).__reduce__):  # type: ignore[arg-type]
        reduced = _as_builtin(swarm)
    if isinstance(reduced, str):
        return reduced
    make, arguments, *rest = _pickling.with_element_type(swarm, reduced)
    if isinstance(make, GenericAlias | MethodType):
        return operator.call, (make, *arguments), *rest
    return make, arguments, *rest


def _as_builtin(swarm: Any) -> tuple[Any, ...]:
    """Return the `__reduce__` value that any subclass of the swarm's builtin has."""
    cls, state = type(swarm), swarm.__getstate__()
    if is_ours(cls):
        return cls.__orig_class__ or cls, (list(swarm),), state
    if isinstance(swarm, set):
        return cls, (list(swarm),), state
    new = vars(copyreg)["__newobj__"]
    if isinstance(swarm, list):
        return new, (cls,), state, iter(swarm)
    return new, (cls, tuple(swarm)), state


_pickling.for_callers["represent_object"] = _for_yaml
