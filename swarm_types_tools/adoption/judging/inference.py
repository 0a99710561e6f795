"""The element class of a collection class: the declared one, or the one that the code shows."""

import ast
from collections import defaultdict

from mypy import nodes, types

from swarm_types_mypy.model import elements

from ..program import Class, Program, syntax
from .containers import is_element, is_known, item_type, own_class
from .plurals import singular

_ADDING_ONE = {"add", "append", "appendleft", "insert"}
_ADDING_MANY = {"extend", "update"}


class Inference:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._candidates = [cls for cls in program.classes if is_element(program, cls)]
        self._added: dict[nodes.TypeInfo, list[nodes.TypeInfo]] = defaultdict(list)
        for call in program.expressions:
            if isinstance(call, nodes.CallExpr) and (collection := self._filled_by(call)):
                self._added[collection] += self._classes_added_by(call)

    def element(self, cls: Class, item: types.ProperType | None) -> nodes.TypeInfo | None:
        """Return the element class of `cls`, whose elements are declared as `item`."""
        found = self._declared(cls, item) if is_known(item) else self._guessed(cls)
        # A composite, such as a node with children, is one element and not a group of them.
        return None if found in cls.info.mro else found

    def _shared_base(self, classes: list[nodes.TypeInfo]) -> nodes.TypeInfo | None:
        bases = elements.most_specific_bases(classes) if classes else []
        return next((base for base in bases if is_element(self._program, base)), None)

    def namesake(self, cls: Class) -> nodes.TypeInfo | None:
        """Return `Fish` for `FishList`, `Fishes` or `FishManager`, from the nearest module."""
        stem = singular(cls.name.removesuffix("Manager"))
        names = {stem, f"Abstract{stem}", cls.name.removesuffix("s")} - {cls.name}
        home = set(cls.info.module_name.split("."))

        def nearness(other: nodes.TypeInfo) -> int:
            return len(home.intersection(other.module_name.split(".")))

        found = [other for other in self._candidates if other.name in names]
        return max(found, key=nearness, default=None)

    def _declared(self, cls: Class, item: types.ProperType | None) -> nodes.TypeInfo | None:
        """`Herrings` holds herrings, though it may inherit the declaration of a class of fish."""
        declared = own_class(self._program, item)
        namesake = self.namesake(cls)
        return namesake if namesake and declared in namesake.mro else declared

    def _guessed(self, cls: Class) -> nodes.TypeInfo | None:
        # A collection that is made from another of its class says nothing of its elements.
        added = [one for base in cls.info.mro for one in self._added[base] if one is not base]
        return self._shared_base(added) or self.namesake(cls) or self._by_attributes(cls)

    def _by_attributes(self, cls: Class) -> nodes.TypeInfo | None:
        """Return the class that has all the attributes which loops in `cls` read of an element."""
        read = _attributes_read_in_loops(cls.written)
        if not read:
            return None
        fitting = [one for one in self._candidates if all(one.get(name) for name in read)]
        fitting = [one for one in fitting if one is not cls.info]
        words = syntax.words(cls.written)
        named = [one for one in fitting if one.name in words]
        return self._shared_base(named) or self._shared_base(fitting)

    def _filled_by(self, call: nodes.CallExpr) -> nodes.TypeInfo | None:
        """Return the project's class into which `call` may put elements."""
        match call.callee:
            case nodes.SuperExpr(name=name) as inherited if _adds(name) or name == "__init__":
                return inherited.info
            case nodes.MemberExpr(name=name, expr=receiver) if _adds(name):
                return self._holder(receiver)
            case nodes.RefExpr(node=nodes.TypeInfo() as made) if made in self._program.classes:
                return made
        return None

    def _holder(self, receiver: nodes.Expression) -> nodes.TypeInfo | None:
        """Return the class of `shoal`, for both `shoal.append` and `shoal.data.append`."""
        found = self._class_of(receiver)
        if found is None and isinstance(receiver, nodes.MemberExpr):
            return self._class_of(receiver.expr)
        return found

    def _classes_added_by(self, call: nodes.CallExpr) -> list[nodes.TypeInfo]:
        if getattr(call.callee, "name", "") in _ADDING_ONE:
            found = [self._class_of(argument) for argument in call.args]
        else:
            # In a display or a comprehension the items have types, but the whole may have `Any`.
            found = [self._class_of(item) for many in call.args for item in _items_in(many)]
            wholes = [self._program.types.get(many) for many in call.args]
            found += [own_class(self._program, item_type(whole)) for whole in wholes]
        return list(filter(None, found))

    def _class_of(self, value: nodes.Expression) -> nodes.TypeInfo | None:
        return own_class(self._program, self._program.types.get(value))


def _adds(method: str) -> bool:
    return method in _ADDING_ONE or method in _ADDING_MANY


def _items_in(collection: nodes.Expression) -> list[nodes.Expression]:
    match collection:
        case nodes.ListExpr() | nodes.SetExpr() | nodes.TupleExpr():
            return collection.items
        case nodes.ListComprehension() | nodes.SetComprehension():
            return [collection.generator.left_expr]
        case nodes.GeneratorExpr():
            return [collection.left_expr]
    return []


def _attributes_read_in_loops(cls: ast.ClassDef) -> set[str]:
    loops = [node for node in ast.walk(cls) if isinstance(node, syntax.Loop)]
    targets = [loop.target for loop in loops if "self" in syntax.identifiers(loop.iter)]
    variables = syntax.identifiers(*targets)
    found = set()
    for node in ast.walk(cls):
        match node:
            case ast.Attribute(ast.Name(variable), name) if variable in variables:
                found.add(name)
    return found
