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
            raise Unsafe(f'"{place.name}" is not defined once, at the top level of its module')

    def editable(self, info: nodes.TypeInfo) -> Class:
        """Return a class whose methods are about to change."""
        if (cls := self.program.classes.get(info)) is None:
            raise Unsafe(f'"{info.name}" is not in the given paths')
        self.check_place(cls)
        # A metaclass or a decorator of the project may go through the methods, to wrap them.
        homes = {decorator_name(one).rpartition(".")[0] for one in info.defn.decorators}
        texts = [source.text for source in self.program.sources if source.tree.fullname in homes]
        is_read = re.search(r"\b(vars|dir|getmembers)\(|__dict__", "".join(texts))
        if is_read or (info.metaclass_type and info.metaclass_type.type in self.program.classes):
            raise Unsafe(f'the metaclass or a decorator of "{cls.name}" may read its methods')
        return cls

    def check_method(self, method: Routine, cls: Class, name: str, known: list[ast.stmt]) -> None:
        """Check a method or its alias `name`, which the class body may have only in `known`."""
        if others := method.decorators - CARRIED:
            raise Unsafe(f"@{min(others)} may not work on a group method")
        if name.startswith("__"):
            raise Unsafe("Python renames a method that starts with two underscores")
        if found := syntax.identifiers(method.written) & {"locals", "vars", "eval", "exec"}:
            raise Unsafe(f"{min(found)}() would see other variables")
        for node in syntax.evaluated(line for line in cls.written.body if line not in known):
            if name in (syntax.bound_name(node), getattr(node, "id", None)):
                raise Unsafe(f"the class body uses it, on line {getattr(node, 'lineno', 0)}")
        if path := self.program.mentions.unparsed.get(name):
            raise Unsafe(f"{path} may use it, and cannot be parsed")
        if place := self.program.mentions.mocked.get(name):
            raise Unsafe(f"{place} may replace it with a mock")
