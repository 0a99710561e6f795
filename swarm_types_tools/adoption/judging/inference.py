"""The element class of a collection class: the declared one, or the one that the code shows."""

import ast
import re
from collections import defaultdict

from mypy import nodes, types

from swarm_types_mypy.model import elements

from ..program import Class, Program, syntax
from .containers import is_element, item_type, own_class

_ADDING = {"add", "append", "appendleft", "insert"}
PLURAL = re.compile("(?i)(list|(data|query)?set|collection|group|container|sequence|e?(?<![su])s)$")
"""The ending of a name such as `FishList` or `Fishes`."""


class Inference:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._classes = [cls for cls in program.classes if is_element(program, cls)]
        self._added: dict[nodes.TypeInfo | None, list[nodes.TypeInfo]] = defaultdict(list)
        for call in program.expressions:
            if isinstance(call, nodes.CallExpr) and call.args:
                self._note_added(call)

    def element(self, cls: Class, item: types.ProperType | None) -> nodes.TypeInfo | None:
        """Return the element class of `cls`, whose elements are declared as `item`."""
        found = own_class(self._program, item)
        if isinstance(item, types.AnyType | None):
            added = [one for base in cls.info.mro for one in self._added[base] if one is not base]
            found = self._shared(added) or self._namesake(cls) or self._by_attributes(cls)
        elif found and (namesake := self._namesake(cls)) and found in namesake.mro:
            found = namesake  # `Herrings` may inherit the declaration from a collection of fish.
        # A composite, such as a node with children, is one element and not a group of them.
        return None if found in cls.info.mro else found

    def model(self, cls: Class) -> nodes.TypeInfo | None:
        """Return the Django model that has `cls` as its query set or its manager."""
        classes = self._program.classes.values()
        names = {*self._program.mentions.spellings(cls.name)}
        managers = [other for other in classes if other.name.endswith("Manager")]
        names |= {other.name for other in managers if cls.name in syntax.words(other.written)}
        values = [(c.info, getattr(line, "value", 0)) for c in classes for line in c.written.body]
        users = [c for c, call in values if type(call) is ast.Call and names & syntax.words(call)]
        return self._namesake(cls) or self._shared(users)

    def _shared(self, classes: list[nodes.TypeInfo]) -> nodes.TypeInfo | None:
        bases = elements.most_specific_bases(classes) if classes else []
        return next((base for base in bases if is_element(self._program, base)), None)

    def _namesake(self, cls: Class) -> nodes.TypeInfo | None:
        """Return `Fish` for `FishList`, `Fishes` or `FishManager`, from the nearest module."""
        stem = PLURAL.sub("", cls.name.removesuffix("Manager"))
        home = {*cls.info.module_name.split(".")}
        names = {stem, f"Abstract{stem}", cls.name.removesuffix("s")} - {cls.name}
        found = [other for other in self._classes if other.name in names]
        return max(found, key=lambda one: len(home & {*one.module_name.split(".")}), default=None)

    def _by_attributes(self, cls: Class) -> nodes.TypeInfo | None:
        """Return the class that has all the attributes which loops in `cls` read of an element."""
        parts, words = list(ast.walk(cls.written)), syntax.words(cls.written)
        loops = [node for node in parts if isinstance(node, ast.For | ast.comprehension)]
        targets = [loop.target for loop in loops if "self" in syntax.words(loop.iter)]
        items = syntax.identifiers(*targets)
        attributes = [node for node in parts if isinstance(node, ast.Attribute)]
        read = {node.attr for node in attributes if getattr(node.value, "id", "") in items}
        fitting = [c for c in self._classes if read and c is not cls.info and all(map(c.get, read))]
        return self._shared([c for c in fitting if c.name in words]) or self._shared(fitting)

    def _note_added(self, call: nodes.CallExpr) -> None:
        """Note the classes of what `call` puts into a collection class, or into its attribute."""
        program, callee, typed = self._program, call.callee, self._program.types.get
        name, owner = getattr(callee, "name", ""), getattr(callee, "node", None)
        if isinstance(callee, nodes.SuperExpr) and name in {*_ADDING, "extend", "__init__"}:
            owner = callee.info
        elif isinstance(callee, nodes.MemberExpr) and name in {*_ADDING, "extend", "update"}:
            holders = typed(callee.expr), typed(getattr(callee.expr, "expr", callee))
            owner = own_class(program, holders[0]) or own_class(program, holders[1])
        for argument in call.args if owner in program.classes else ():
            # In a display or a comprehension the items have types, but the whole may have `Any`.
            made = getattr(getattr(argument, "generator", argument), "left_expr", None)
            items = [argument] if name in _ADDING else getattr(argument, "items", [made])
            kinds = [*map(typed, items), None if name in _ADDING else item_type(typed(argument))]
            self._added[owner] += filter(None, (own_class(program, kind) for kind in kinds))
