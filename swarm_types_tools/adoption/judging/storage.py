"""The attribute in which a wrapper keeps its elements."""

import ast
from typing import NamedTuple

from mypy import nodes, types

from swarm_types_mypy.model import elements

from ..program import Class, Program, Routine, syntax
from .containers import is_collection
from .plurals import is_plural

_MOST_STATE = 4
"""A class with more attributes has another job, unless it is named like a collection."""
_STATELESS_MODULES = "builtins", "abc", "typing"


class Storage(NamedTuple):
    name: str
    type: types.Instance | None
    is_iterated: bool
    """Whether a loop over the wrapper reads it."""

    @property
    def container(self) -> nodes.TypeInfo | None:
        return self.type.type if self.type and is_collection(self.type.type) else None

    @property
    def is_mapping(self) -> bool:
        return self.type is not None and self.type.type.has_base("typing.Mapping")


def is_named_like_a_collection(cls: Class) -> bool:
    """Tell if the name of `cls` says so, or one of its bases."""
    return is_plural(cls.name) or is_collection(cls.info)


def inherited_method(program: Program, cls: Class, name: str) -> Routine | None:
    """Return the method that `cls` runs for `name`, if it stands in a scanned file."""
    owner = program.classes.get(cls.info.get_containing_type_info(name) or cls.info)
    return owner.methods.get(name) if owner else None


def storage_of(program: Program, cls: Class) -> Storage | None:
    state = _state(cls)
    if len(state) > _MOST_STATE and not is_named_like_a_collection(cls):
        return None

    def storage(name: str, *, is_iterated: bool = False) -> Storage:
        declared = state.get(name)
        return Storage(name, elements.instance_of(declared) if declared else None, is_iterated)

    # What a loop over the wrapper reads is its collection, be that a variable or a property.
    read = _read_by_a_loop(program, cls)
    for name in *state, *cls.methods:
        if name in read:
            return storage(name, is_iterated=True)
    # If its name says that it is a collection, so is the one attribute that it loops over.
    looped = _looped_over(cls) & state.keys()
    if looped and is_named_like_a_collection(cls):
        return storage(*looped) if len(looped) == 1 else None
    # A class that holds nothing else exists for the sake of that attribute.
    return storage(*state) if len(state) == 1 else None


def _state(cls: Class) -> dict[str, types.Type | None]:
    found = {}
    for base in reversed(cls.info.mro):
        if base.module_name not in _STATELESS_MODULES:
            for name, symbol in base.names.items():
                if isinstance(symbol.node, nodes.Var) and _is_state(cls, symbol.node):
                    found[name] = symbol.node.type
    return found


def _is_state(cls: Class, variable: nodes.Var) -> bool:
    is_constant = variable.is_classvar or variable.name.isupper() or variable.name.endswith("__")
    return not is_constant and variable.name not in cls.aliases


def _read_by_a_loop(program: Program, cls: Class) -> set[str]:
    def read_by(name: str) -> set[str]:
        method = inherited_method(program, cls, name)
        return syntax.attributes(method.written) if method else set()

    if inherited_method(program, cls, "__iter__"):
        return read_by("__iter__")
    if is_named_like_a_collection(cls):
        return read_by("__getitem__")
    # `__getitem__` alone may look something up by a key.
    return read_by("__getitem__") & read_by("__len__")


def _looped_over(cls: Class) -> set[str]:
    loops = [node.iter for node in ast.walk(cls.written) if isinstance(node, syntax.Loop)]
    paths = [syntax.dotted_name(syntax.without_call(source)) for source in loops]
    return {path[1] for path in paths if len(path) > 1 and path[0] == "self"}
