"""The attribute in which a wrapper keeps its elements, and when the wrapper can stand for it."""

import ast
from typing import NamedTuple

from mypy import nodes, types

from swarm_types_mypy.model import elements

from ..program import Class, Program, Routine, Use, syntax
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


def stand_ins(program: Program, cls: Class, storage: Storage) -> dict[Use, list[ast.expr]]:
    """Return for each use the expressions that behave as the wrapper does, such as `self._items`.

    That is known only where a special method does nothing but pass the use on.
    """

    def is_overridden(name: str) -> bool:
        return program.mentions.classes.taking(cls.name, name) is not None

    def passed_on(name: str) -> ast.expr | None:
        method = inherited_method(program, cls, name)
        if method is None or method.decorators - {"overload", "override"} or is_overridden(name):
            return None
        return _passed_on(method)

    looped, measured, indexed = map(passed_on, ["__iter__", "__len__", "__getitem__"])
    if _is_looped_by_index(cls, storage) and not is_overridden("__iter__"):
        looped = indexed
    if not cls.info.get("__len__"):  # It is to get one, which counts what it loops over.
        measured = looped
    if measured is None:  # `list(wrapper)` calls `__len__` too, which may then do anything.
        looped = None
    if cls.info.get("__bool__") or is_overridden("__bool__"):
        measured = None
    return {
        Use.LOOPS: _spellings(looped, storage) if looped else [],
        Use.MEASURES: [measured] if measured else [],
        Use.INDEXES: [indexed] if indexed and not storage.is_mapping else [],
    }


def starts_late(program: Program, cls: Class) -> bool:
    """Tell if an iterator of the wrapper reads the storage only at its first step."""
    loop = inherited_method(program, cls, "__iter__")
    return loop is None or loop.running.is_generator


def _passed_on(special: Routine) -> ast.expr | None:
    """Return the collection to which a special method leaves all of its work."""
    match special.name, syntax.code(special.written):
        case "__iter__", [ast.Return(ast.Call(ast.Name("iter"), [collection]))]:
            return collection
        case "__iter__", [ast.Return(ast.Call(ast.Attribute(collection, "__iter__")))]:
            return collection
        case "__iter__", [ast.Return(collection) | ast.Expr(ast.YieldFrom(collection))]:
            return collection
        case "__iter__", [ast.For(ast.Name(item), collection, [ast.Expr(ast.Yield(value))], [])]:
            return collection if value and syntax.dotted_name(value) == [item] else None
        case "__len__", [ast.Return(ast.Call(ast.Name("len"), [collection]))]:
            return collection
        case "__getitem__", [ast.Return(ast.Subscript(collection, ast.Name(index)))]:
            return collection if special.positional[1:] == [index] else None
    return None


def _is_looped_by_index(cls: Class, storage: Storage) -> bool:
    """`Sequence` supplies an `__iter__` that counts up until `__getitem__` fails."""
    owner = cls.info.get_containing_type_info("__iter__")
    is_supplied = owner is not None and owner.fullname == "typing.Sequence"
    return is_supplied and not storage.is_mapping


def _spellings(looped: ast.expr, storage: Storage) -> list[ast.expr]:
    """A loop over a mapping is one over its keys."""
    if not storage.is_mapping:
        return [looped]
    match looped:
        case ast.Call(ast.Attribute(mapping, "keys")):
            return [looped, mapping]
        case ast.Attribute():
            return [looped, ast.Call(ast.Attribute(looped, "keys", ast.Load()), [], [])]
    return [looped]
