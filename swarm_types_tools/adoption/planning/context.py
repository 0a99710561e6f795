"""What the rules know of the program, and the obstacles that every kind of move shares."""

import ast
import re

from mypy import nodes

from swarm_types_mypy.model.syntax import decorator_name

from ..findings import Unsafe
from ..judging.constraints import CARRIED, Constraints
from ..judging.inference import Inference
from ..program import Class, Program, Routine, syntax
from .gains import Gains
from .importer import Importer
from .names import Names

_KEEPING = {"dataclass", "define", "final", "frozen", "mutable", "s", "total_ordering", "unique"}
_READING, _MAKING = re.compile(r"\b(vars|dir|getmembers)\(|__dict__"), re.compile(r"->.*[tT]ype\[")


class Context:
    def __init__(self, program: Program) -> None:
        self.program, self.names, self.importer = program, Names(program), Importer(program)
        self.constraints, self.inference = Constraints(program), Inference(program)
        self.gains = Gains(program, self.names.present)

    def check_place(self, place: Class | Routine) -> None:
        source = place.source
        if twin := self.program.twins.get(source.path):
            raise Unsafe(f"{twin} has the same module name as {source.path}; pass only one")
        count = len(place.parts) if isinstance(place, Routine) else 1
        if place.written not in source.module.body or source.variables.bindings[place.name][count:]:
            raise Unsafe(f'"{place.name}" must be defined once, at the top level of its module')

    def editable(self, info: nodes.TypeInfo) -> Class:
        """Return a class whose methods are about to change."""
        if (cls := self.program.classes.get(info)) is None:
            raise Unsafe(f'"{info.name}" is not in the given paths')
        self.check_place(cls)
        self.check_maker(info)
        return cls

    def check_maker(self, info: nodes.TypeInfo) -> None:
        """Check that nothing replaces a class as it is made, or goes through its methods."""
        program, texts, mocked = self.program, self.program.texts, self.program.mentions.mocked
        for home, _, name in (decorator_name(one).rpartition(".") for one in info.defn.decorators):
            text = texts.get(home, "")  # One of the project's own must declare a class as result.
            if name not in _KEEPING and (_READING.search(text) or not _MAKING.search(text)):
                raise Unsafe(f'a decorator of "{info.name}" may replace it, or wrap its methods')
        hooked = [base.module_name for base in info.mro if "__init_subclass__" in base.names]
        is_read = any(_READING.search(texts.get(home, "")) for home in hooked)
        if is_read or (info.metaclass_type and info.metaclass_type.type in program.classes):
            raise Unsafe(f'a metaclass or __init_subclass__ of "{info.name}" may read its methods')
        if "modules" in mocked and (place := mocked.get(info.module_name.rpartition(".")[2])):
            raise Unsafe(f'{place} may replace the module of "{info.name}" with a mock')

    def check_method(self, method: Routine, cls: Class, name: str, known: list[ast.stmt]) -> None:
        """Check a method or its alias `name`, which the class body may have only in `known`."""
        if others := method.decorators - CARRIED:
            raise Unsafe(f"@{min(others)} may not work on a group method")
        if name.startswith("__"):
            raise Unsafe("Python renames a method that starts with two underscores")
        if found := re.search(r"(?<![\w.])(eval|exec|locals|vars(?=\(\)))\(", method.text):
            raise Unsafe(f"{found[1]}() would see other variables")
        for node in syntax.evaluated(line for line in cls.written.body if line not in known):
            if name in (syntax.bound_name(node), getattr(node, "id", None)):
                raise Unsafe(f"the class body uses it, on line {getattr(node, 'lineno', 0)}")
        if path := self.program.mentions.unparsed.get(name):
            raise Unsafe(f"{path} may use it, and cannot be parsed")
        if place := self.program.mentions.mocked.get(name):
            raise Unsafe(f"{place} may replace it with a mock")
