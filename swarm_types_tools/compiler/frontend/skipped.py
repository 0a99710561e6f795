"""Has mypy check the code that it skips, so that a call there goes by its declared type too.

That is code for another platform, `Annotated` metadata, a class's keywords and so on. We keep no
list of such places. Any attribute counts that is not among the expressions which mypy has checked.
mypy is given a copy of the code around it, which `copies` has changed so that nothing is skipped.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import pairwise

from mypy import nodes

from swarm_types_mypy.internals import symbols
from swarm_types_mypy.internals.checker import Checker
from swarm_types_mypy.model.places import Place, place_of
from swarm_types_mypy.session import Session
from swarm_types_mypy.uses.calls import GroupCall

from . import skipped_imports
from .attributes import FUNCTIONS, UNCHECKED, OnAttribute, Receivers
from .copies import Change, Part, defined_by, function_for

_PLATFORM_ASSERTION = re.compile(rb"^assert\b(?=.*\bsys\.(?:platform|version_info))", re.MULTILINE)

Key = tuple[str, Place]
"""An attribute's name and place."""


def without_platform_assertion(source: bytes) -> bytes:
    """Return `source` with no `assert` that makes mypy skip the rest of the module.

    All code keeps its line and column.
    """
    return _PLATFORM_ASSERTION.sub(b"0 and ", source)


class Copies:
    """Checks copies of the skipped code of one module."""

    def __init__(
        self,
        chk: Checker,
        session: Session,
        on_call: Callable[[GroupCall, nodes.MemberExpr], None],
        on_attribute: OnAttribute,
    ) -> None:
        """Of the attributes that `check` is given, `on_call` is told those that are group calls."""
        self._chk = chk
        self._session = session
        self._on_call = on_call
        self._on_attribute = on_attribute
        self._receivers = Receivers(chk, session.registry)

    def check(self, paths: Iterable[list[ast.AST]]) -> dict[Key, str | None]:
        """Check the attribute at the end of each path, and judge those that mypy then visits."""
        judged: dict[Key, str | None] = {}
        for part in self._parts(paths):
            for change in Change:
                if part.places:
                    found = self._check_copy(part, change)
                    part.places.difference_update(place for _, place in found)
                    judged |= found
        return judged

    def _check_copy(self, part: Part, change: Change) -> dict[Key, str | None]:
        chk = self._chk
        function = symbols.converted(function_for(chk, part, change), chk.options)
        cls = part.cls if part.is_method else None

        def hear(call: GroupCall, node: nodes.MemberExpr) -> None:
            if place_of(node) in part.places:
                self._on_call(call, node)

        with chk.apart() as checked, self._session.members.diverted(hear):
            chk.tree.names.update(skipped_imports.missing_names(chk))
            self._session.registry.build.analyse_apart(chk, function, cls)
            chk.check_function(function, cls)
        # The module must be checked again when one of these types changes.
        chk.depend_on(checked.values())
        judged = {}
        for node, why in self._receivers.judged(checked):
            if why != UNCHECKED and place_of(node) in part.places:
                judged[node.name, place_of(node)] = why
                self._on_attribute(node, place_of(node), checked)
        return judged

    def _parts(self, paths: Iterable[list[ast.AST]]) -> list[Part]:
        places: dict[tuple[ast.stmt, nodes.TypeInfo | None, bool], set[Place]] = defaultdict(set)
        for path in paths:
            assert isinstance(path[-1], ast.Attribute)
            places[_part_around(self._chk.tree, path)].add(place_of(path[-1]))
        return [Part(*part, found) for part, found in places.items()]


def _part_around(
    tree: nodes.MypyFile, path: list[ast.AST]
) -> tuple[ast.stmt, nodes.TypeInfo | None, bool]:
    statement, cls = path[1], None
    for node, child in pairwise(path[1:]):
        if isinstance(node, (*FUNCTIONS, ast.ClassDef)) and isinstance(child, ast.stmt):
            if cls and not isinstance(node, ast.ClassDef):
                return node, cls, True
            inner = defined_by(node, cls.names if cls else tree.names)
            if not isinstance(inner, nodes.TypeInfo):
                break
            statement, cls = child, inner
    assert isinstance(statement, ast.stmt)
    return statement, cls, False
