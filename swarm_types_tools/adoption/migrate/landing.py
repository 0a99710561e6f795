"""Whether the names that a method uses mean the same at the end of the element's class."""

import ast
import symtable
from copy import deepcopy

from . import syntax
from .context import Context
from .moves import Import, Unsafe
from .program import Class


class Landing:
    def __init__(self, context: Context, source: Class, target: Class) -> None:
        self._context = context
        self._source = source
        self._target = target
        self.imports: set[Import] = set()
        self._carried: set[str] = set()

    def check_body(self, function: syntax.Function) -> None:
        names = _globals(function)
        inner = [each.annotation for each in ast.walk(function) if isinstance(each, ast.AnnAssign)]
        typed = set().union(
            *map(syntax.type_names, [*inner, *syntax.annotations(function).values()])
        )
        if found := self._source.type_parameters.keys() & (names | typed):
            raise Unsafe(f'the type parameter "{min(found)}" belongs to the list subclass')
        for name in typed | names:
            if self._context.program.fullname(self._source.module, ast.Name(name)) == "typing.Self":
                raise Unsafe(f'"{name}" would mean the element class')
        if self._source.module is self._target.module:
            return
        for node in ast.walk(function):
            if isinstance(node, ast.Global) or (isinstance(node, ast.ImportFrom) and node.level):
                raise Unsafe(f"line {node.lineno} would mean something else in another module")
        for name in sorted(names | typed):
            self._check_visible(name, must_exist=name in names)
        for name in sorted(names):
            if place := self._context.uses.replacement(self._source.module, name):
                raise Unsafe(f'{place} may replace "{name}" in {self._source.module.path} alone')

    def check_definition(self, function: syntax.Function) -> None:
        """Check the defaults and decorators, which run with the class body."""
        defaults = [*function.args.defaults, *filter(None, function.args.kw_defaults)]
        if any(isinstance(node, ast.Call) for node in syntax.evaluated(defaults)):
            raise Unsafe("the call in a default value would run at another time")
        for expression in [*defaults, *function.decorator_list]:
            for name in sorted(syntax.identifiers(expression) - {""}):
                self._check_signature_name(name)
                is_settled = self._source.module.has(name, self._source.node.lineno)
                if not (is_settled and self._is_ready(name)):
                    raise Unsafe(f'"{name}" is not defined before "{self._target.name}"')

    def needs_quotes(self, annotation: ast.expr) -> bool:
        names = syntax.type_names(annotation)
        for name in sorted(names):
            self._check_signature_name(name)
        if self._target.module.postpones_annotations or isinstance(annotation, ast.Constant):
            return False
        # A postponed annotation has never been evaluated, and may fail if it is.
        is_untried = self._source.module.postpones_annotations and not (
            isinstance(annotation, ast.Name)
        )
        return is_untried or not all(map(self._is_ready, syntax.identifiers(annotation) - {""}))

    def _is_ready(self, name: str) -> bool:
        return name in self._carried or self._target.module.has(name, self._target.node.lineno)

    def _check_signature_name(self, name: str) -> None:
        for cls in self._source, self._target:
            if name in cls.members:
                raise Unsafe(f'its signature uses "{name}", which is an attribute of "{cls.name}"')
        if self._source.module is not self._target.module:
            self._check_visible(name, must_exist=False)

    def _check_visible(self, name: str, must_exist: bool) -> None:
        source, target = self._source.module, self._target.module
        fullname, node = self._context.program.fullname, ast.Name(name)
        is_same = fullname(source, node) == fullname(target, node)
        # `import a.b` and `import a.c` both bind `a`, and load different modules.
        is_same &= _submodules(self._source, name) <= _submodules(self._target, name)
        if is_same and (target.has(name) or not must_exist):
            return
        importer = self._context.importer
        if importer.carry(name, source, target, self.imports):
            self._carried.add(name)
        elif must_exist or not importer.carry_type(name, source, self._target, self.imports):
            raise Unsafe(f'"{name}" is not visible in {target.path}')


def _submodules(cls: Class, name: str) -> set[str]:
    nodes = [binding.node for binding in cls.module.bindings.get(name, ())]
    return {node.name for node in nodes if isinstance(node, ast.alias) and "." in node.name}


def _globals(function: syntax.Function) -> set[str]:
    """Return the globals that the body reads."""
    bare = deepcopy(function)  # Since Python 3.14, annotations have a scope that would count.
    bare.returns = None
    for node in ast.walk(bare.args):
        if isinstance(node, ast.arg):
            node.annotation = None
    tables = symtable.symtable(ast.unparse(bare), function.name, "exec").get_children()
    for table in tables:
        tables += table.get_children()
    return {each.get_name() for table in tables for each in table.get_symbols() if each.is_global()}
