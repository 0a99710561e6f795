"""The code that names a query set or a manager, and whether the wiring accounts for all of it."""

import ast
from functools import cache

from mypy import nodes

from ...program import Class, Program, Reference, Source, syntax
from ...program.mentions.mocks import makes_a_mock
from .families import Families
from .makers import is_made_for_own_model, model_given_to
from .wiring import Wiring


class Uses:
    def __init__(self, program: Program, families: Families, wiring: Wiring) -> None:
        self._program = program
        self._families = families
        self._installing_calls = [installation.call for installation in wiring.installations]
        self.of = cache(self._of)

    def stray(self, cls: Class, model: nodes.TypeInfo) -> Reference | None:
        """Return a use of `cls` that may give it to another model, and is no installation."""
        models = {one.name for one in [model, *self._program.heirs[model]]}
        for heir in cls, *self._families.heirs(cls):
            for use in self.of(heir):
                is_for_the_model = models.intersection(model_given_to(use.parent)[-1:])
                if not (is_for_the_model or self._is_accounted_for(use)):
                    return use
        return None

    def _of(self, cls: Class) -> list[Reference]:
        """Return the uses of `cls`, also under another name, but not those of a namesake."""
        found = list(self._program.mentions.references(cls.name))
        for file, node in found.copy():
            if isinstance(node, ast.alias) and node.asname:
                renamed = self._program.mentions.references(node.asname)
                found += [one for one in renamed if one.file is file]
        return [one for one in found if not self._means_another_class(one, cls)]

    def _means_another_class(self, use: Reference, cls: Class) -> bool:
        source, node = use
        if isinstance(node, ast.alias):
            node = ast.Name(node.asname or node.name)
        elif isinstance(node, ast.Constant) and node.value == cls.name:
            node = ast.Name(cls.name)
        if not isinstance(source, Source) or not isinstance(node, ast.expr):
            return False
        return self._families.named(source, node).cls not in (None, cls)

    def _is_accounted_for(self, use: Reference) -> bool:
        if isinstance(use.node, ast.alias | ast.Constant):
            return True  # An import is judged where the name is used.
        if use.is_in(*self._installing_calls) or _is_listed_by_a_migration(use):
            return True
        if _makes_no_instance(use):
            return True
        # It may go into another query set or manager, whose own uses are followed.
        if cls := class_around(use):
            return self._families.kind(cls) is not None and _is_building_block(use, cls)
        line = manager_variable_around(use)
        return line is not None and all(map(self._is_accounted_for, self.of_variable(line)))

    def of_variable(self, line: ast.Assign) -> list[Reference]:
        uses = self._program.mentions.references(syntax.last_name(line.targets[0]))
        return [use for use in uses if not use.is_in(line)]


def class_around(use: Reference) -> Class | None:
    classes = use.file.classes if isinstance(use.file, Source) else []
    return next((cls for cls in classes if use.is_in(cls.written)), None)


def manager_variable_around(use: Reference) -> ast.Assign | None:
    """Return the line that `use` is in, if that is like `Shop = Manager.from_queryset(Sales)`."""
    *_, line, _ = use.surroundings()
    match line:
        case ast.Assign([ast.Name()], ast.Call(ast.Attribute(attr="from_queryset"))):
            return line
    return None


def _is_listed_by_a_migration(use: Reference) -> bool:
    """A migration lists the managers of the model that it stands for."""
    keywords = [node.arg for node in use.surroundings() if isinstance(node, ast.keyword)]
    return use.file.is_django_migration and "managers" in keywords


def _makes_no_instance(use: Reference) -> bool:
    """Tell if `use` is in an annotation or a test of a class, or only takes an attribute."""
    match use.parent:
        case ast.Call(ast.Name("isinstance" | "issubclass" | "super" | "cast" | "TypeVar")):
            return True
        case ast.Call(ast.Attribute(attr="assertIsInstance" | "assertNotIsInstance" | "cast")):
            return True
        case ast.Call(callee) if makes_a_mock(callee):
            return True
        case ast.Attribute(attr=name):
            return name not in ("as_manager", "from_queryset")
    return use.is_in_an_annotation


def _is_building_block(use: Reference, cls: Class) -> bool:
    if use.is_in(*cls.written.bases) or is_made_for_own_model(use.parent):
        return True
    assigned = syntax.assignment(use.parent)
    return assigned is not None and syntax.last_name(assigned[0]) == "_queryset_class"
