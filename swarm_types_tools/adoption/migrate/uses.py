"""Where the program uses an attribute in a way that a move could break.

It goes by names, so that it also serves code without annotations.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from swarm_types_mypy.definitions.decorators import written_extensions

from . import syntax
from .program import Module, Program

_PROBES = "hasattr", "getattr", "setattr"


class Use(NamedTuple):
    owner: str
    """The last name before the dot, `type` for `type(x).name`, or `global` for that statement."""
    place: str
    is_call: bool
    """Whether the attribute is just called, or passed to a call."""


class Uses:
    def __init__(self, program: Program, unparsed: dict[str, str]) -> None:
        self._uses: dict[str, list[Use]] = defaultdict(list)
        self.probed: set[str] = set()
        """Attributes that some object is given, or asked for by a string."""
        self.extensions: set[str] = set()
        self.specs: dict[str, str] = {}
        """From the name of a class to where a mock takes its attributes."""
        self.unparsed = {
            word: path for path, text in unparsed.items() for word in re.findall(r"\w+", text)
        }
        """From each word of a file with a syntax error to that file."""
        for module in program.modules.values():
            called: set[ast.AST] = set()
            for node in ast.walk(module.tree):
                self._index(module, node, called)
            self.extensions.update(name for name, _ in written_extensions(module.data))

    def of(self, attribute: str, owners: Collection[str]) -> list[Use]:
        return [use for use in self._uses.get(attribute, ()) if use.owner in owners]

    def replacement(self, module: Module, name: str) -> str | None:
        """Return where a patch or a `global` may give a module's variable another value."""
        owners = "global", module.name.rpartition(".")[2]
        return next((use.place for use in self.of(name, owners) if not use.is_call), None)

    def _index(self, module: Module, node: ast.AST, called: set[ast.AST]) -> None:
        match node:
            case ast.Attribute():
                owner = node.value.func if isinstance(node.value, ast.Call) else node.value
                name = syntax.last_name(owner)
                if owner is node.value or name == "type":
                    self._uses[node.attr].append(Use(name, _place(module, node), node in called))
                if not isinstance(node.ctx, ast.Load):
                    self.probed.add(node.attr)
            case ast.Call():
                called.update([node.func, *node.args, *(each.value for each in node.keywords)])
                self._index_call(node, _place(module, node))
            case ast.Global():
                for name in node.names:
                    self._uses[name].append(Use("global", _place(module, node), is_call=False))

    def _index_call(self, call: ast.Call, place: str) -> None:
        callee = syntax.last_name(call.func)
        match call.args:
            case [owner, ast.Constant(str(name)), *_]:  # As in patch.object(Shoal, "weight").
                self._uses[name].append(Use(syntax.last_name(owner), place, is_call=False))
                if callee in _PROBES:
                    self.probed.add(name)
            case [ast.Constant(str(path)), *_] if "." in path:  # As in patch("sea.Shoal.weight").
                *_, cls, name = path.split(".")
                self._uses[name].append(Use(cls, place, is_call=False))
        specs = [syntax.keyword(call, "spec"), syntax.keyword(call, "spec_set")]
        specs += call.args[:1] if callee.endswith(("Mock", "create_autospec")) else []
        self.specs |= {syntax.last_name(spec): place for spec in specs if spec}


def _place(module: Module, node: ast.expr | ast.stmt) -> str:
    return f"{module.path}:{node.lineno}"
