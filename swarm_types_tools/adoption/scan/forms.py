"""What to write, under names that nothing hides and that no other suggestion takes."""

import ast
from collections import defaultdict, deque
from collections.abc import Callable, Iterable

from mypy import nodes

from swarm_types_mypy.model import records

from ...names import free_name
from .findings import Move
from .program import Def, Program

CONTAINER_NAMES = {*dir(list), *dir(set), *dir(deque)}
_HIDDEN = CONTAINER_NAMES | {*dir(dict)}


class Forms:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._owners: dict[str, set[str]] = defaultdict(set)
        """For each name of a group method, present or suggested, the classes that have it."""
        self._bases = {cls.fullname: cls.mro for each in program.sources for cls in each.classes}
        self._read: set[str] = set()
        self._read_records(source.tree.fullname for source in program.sources)

    def extension(self, function: Def, element: nodes.TypeInfo, spelled: str) -> Move:
        """Return the decorator that makes `function` a group method where it stands."""
        name = self._group_name(element, function.name)
        options = "" if name == function.name else f', name="{name}"'
        return _move(function, f"@extend({spelled}{options})")

    def method(
        self,
        function: Def,
        element: nodes.TypeInfo,
        receiver: str,
        *,
        skipped: int,
        is_in_place: bool = False,
        is_property: bool = False,
    ) -> Move:
        """Return the head of a group method in `element`.

        It has `cls` and `receiver` for the first `skipped` parameters of `function`.
        """
        name, attribute = self._group_name(element, function.name), _unmangled(function.name)
        if not is_in_place:
            attribute = _free(name, lambda wish: self._has_attribute(element, wish))
        options = [f'name="{name}"'] * (name != attribute) + ["property=True"] * is_property
        decorator = f"@group({', '.join(options)})" if options else "@group"
        keyword = "async def" if isinstance(function, ast.AsyncFunctionDef) else "def"
        has_more = sum(isinstance(each, ast.arg) for each in ast.walk(function.args)) > skipped
        head = f"{keyword} {attribute}(cls, {receiver}{', ...' * has_more})"
        return _move(function, f"{decorator} @classmethod {head}")

    def _has_attribute(self, element: nodes.TypeInfo, name: str) -> bool:
        return bool(element.get(name)) or self._program.is_overridden(element, name)

    def _group_name(self, element: nodes.TypeInfo, wish: str) -> str:
        """Take a name for collections of `element` to call."""
        self._bases[element.fullname] = element.mro
        self._read_records(base.module_name for base in element.mro)

        def is_taken(name: str) -> bool:
            return name in _HIDDEN or any(
                element.has_base(owner) or element in self._bases.get(owner, ())
                for owner in self._owners[name]
            )

        name = _free(_unmangled(wish), is_taken)
        self._owners[name].add(element.fullname)
        return name

    def _read_records(self, modules: Iterable[str]) -> None:
        for module in set(modules) - self._read:
            self._read.add(module)
            tree = self._program.modules.get(module)
            record = tree and records.read(tree)
            for definition in record.definitions if record else ():
                self._owners[definition.name].add(definition.owner)


def _move(function: Def, form: str) -> Move:
    lines = (function.end_lineno or 0) - function.lineno + 1
    return Move(function.name, function.lineno, lines, form)


def _unmangled(name: str) -> str:
    return f"_{name.lstrip('_')}" if name.startswith("__") else name


def _free(wish: str, is_taken: Callable[[str], bool]) -> str:
    return free_name(is_taken, wish, f"{wish}_all")
