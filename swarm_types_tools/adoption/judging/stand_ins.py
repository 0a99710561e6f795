"""When a wrapper can take the place of its storage, as it must in a group method."""

import ast

from ..program import Body, Class, Program, Routine, Use, syntax
from .storage import Storage, inherited_method


class StandIns:
    """The expressions that behave as the wrapper does, such as `self._items`.

    That is known only where a special method does nothing but pass a use on.
    """

    def __init__(self, program: Program, cls: Class, storage: Storage) -> None:
        self._program = program
        self._cls = cls
        self._storage = storage

    def has(self, node: ast.expr, body: Body) -> bool:
        """Tell if the wrapper can take the place of `node`, for the use that `body` makes of it."""
        match body.use(node), body.parents[node]:
            case _, ast.Compare():  # `in` may ask a set, where the wrapper compares each element.
                return False
            case _, ast.Call(ast.Name("reversed")):  # That goes by several special methods.
                return False
            case Use.LOOPS, _:
                # The storage may have been replaced by the time that a kept iterator starts.
                is_late = self._starts_late() and body.keeps_an_iterator(node)
                return not is_late and _is_among(node, self._looped())
            case Use.MEASURES, ast.Call(ast.Name("len")):
                return _is_among(node, self._measured())
            case Use.MEASURES, _:
                return self._is_true_if_filled() and _is_among(node, self._measured())
            case Use.INDEXES, _:
                return not self._storage.is_mapping and _is_among(
                    node, self._through("__getitem__")
                )
        return False

    def _looped(self) -> list[ast.expr]:
        # `list(wrapper)` calls `__len__` too, which may otherwise do anything.
        if self._cls.info.get("__len__") and not self._measured():
            return []
        special = "__getitem__" if self._is_looped_by_index() else "__iter__"
        return [one for found in self._through(special) for one in _spellings(found, self._storage)]

    def _measured(self) -> list[ast.expr]:
        if not self._cls.info.get("__len__"):  # It is to get one, which counts what it loops over.
            return self._looped()
        own = ["self", self._storage.name]
        return [one for one in self._through("__len__") if syntax.dotted_name(one) == own]

    def _through(self, special: str) -> list[ast.expr]:
        """Return the collection to which a special method passes its use on, if there is one."""
        method = inherited_method(self._program, self._cls, special)
        if method is None or method.decorators - {"overload", "override"}:
            return []
        collection = None if self._is_overridden(special) else _passed_on(method)
        return [collection] if collection else []

    def _is_overridden(self, special: str) -> bool:
        return self._program.mentions.classes.taking(self._cls.name, special) is not None

    def _is_looped_by_index(self) -> bool:
        """`Sequence` supplies an `__iter__` that counts up until `__getitem__` fails."""
        owner = self._cls.info.get_containing_type_info("__iter__")
        is_supplied = owner is not None and owner.fullname == "typing.Sequence"
        return is_supplied and not (self._storage.is_mapping or self._is_overridden("__iter__"))

    def _starts_late(self) -> bool:
        """Tell if an iterator of the wrapper reads the storage only at its first step."""
        loop = inherited_method(self._program, self._cls, "__iter__")
        return loop is None or loop.running.is_generator

    def _is_true_if_filled(self) -> bool:
        if self._cls.info.get("__bool__") or self._is_overridden("__bool__"):
            return False
        return self._storage.type is not None and not _may_store_none(self._cls, self._storage)


def _is_among(node: ast.expr, expressions: list[ast.expr]) -> bool:
    return any(syntax.is_same(node, one) for one in expressions)


def _may_store_none(cls: Class, storage: Storage) -> bool:
    """`None` is false, and has no length. It may get there as a default, whatever is declared."""
    for method in cls.methods.values():
        if any(_is_none(default) for default in syntax.defaults(method.written)):
            assigned = filter(None, map(syntax.assignment, ast.walk(method.written)))
            values = [
                value for target, value in assigned if syntax.last_name(target) == storage.name
            ]
            if any(isinstance(value, ast.Name) for value in values):
                return True
    return False


def _is_none(value: ast.expr) -> bool:
    return isinstance(value, ast.Constant) and value.value is None


def _passed_on(special: Routine) -> ast.expr | None:
    """Return the collection to which a special method leaves all of its work."""
    match special.name, syntax.code(special.written):
        case "__iter__", [ast.Return(ast.Call(ast.Name("iter"), [collection]))]:
            return collection
        case _, [ast.Return(ast.Call(ast.Attribute(collection, special.name), []))]:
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
