"""Which modules the code that makes a group call imports. Only a name with rivals needs this.

`imported_modules` in `swarm_types_mypy.model.lookup` is the same rule over mypy's syntax.
"""

import ast
import linecache
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from importlib.util import resolve_name
from itertools import accumulate
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any
from weakref import ref

_EVERY_LINE = range(sys.maxsize)
_FOR_CHECKERS = r"[\w.]*\b(TYPE_CHECKING|MYPY)\b"
_KNOWN_TO_MYPY = {"sys", "version_info", "platform", "startswith", "False", "not", "and", "or"}

# The keys are ids, because code objects from two modules may compare equal.
_by_code: dict[int, tuple[ref[CodeType], dict[int, set[str]]]] = {}


def home_of(namespace: dict[str, Any]) -> str:
    """Name a module by its file, as a script may run twice: as `__main__`, and by its name."""
    return str(namespace.get("__file__") or namespace.get("__name__"))


def caller_of(name: str) -> FrameType:
    """Return the frame that asks for the attribute `name`, skipping our frames and any proxy's."""
    frame = sys._getframe(1)
    while frame.f_back and _passes_on(frame, name):
        frame = frame.f_back
    return frame


def _passes_on(frame: FrameType, name: str) -> bool:
    if frame.f_globals.get("__package__") == "swarm_types":
        return True
    code = frame.f_code
    return code.co_name in ("__getattr__", "__getattribute__") and name not in code.co_names


def imported_by(frame: FrameType) -> Iterator[str]:
    """Yield the home of the module of `frame`, and of each one that it imports by then."""
    yield home_of(frame.f_globals)
    for name in _imported_names(frame):
        yield home_of(getattr(sys.modules.get(name), "__dict__", {}))


def _imported_names(frame: FrameType) -> set[str]:
    code, namespace = frame.f_code, frame.f_globals
    if (key := id(code)) not in _by_code:
        _by_code[key] = ref(code, lambda _, drop=_by_code.pop: drop(key, None)), {}  # type: ignore[misc]
    known = _by_code[key][1]
    if frame.f_lasti not in known:
        path = namespace.get("__file__") or ""
        linecache.checkcache(path)
        source = "".join(linecache.getlines(path, namespace)) if path.endswith(".py") else ""
        if not source:
            return _held_modules(frame)
        imports = _imports(source, namespace.get("__package__"))
        known[frame.f_lasti] = {name for name, lines in imports if frame.f_lineno in lines}
    return known[frame.f_lasti]


def _held_modules(frame: FrameType) -> set[str]:
    """Guess the imports from the variables, for code without a source file, as in a notebook."""
    values = [*frame.f_globals.values(), *frame.f_locals.values()]
    held = {value.__name__ for value in values if type(value) is ModuleType}
    held |= {value.__module__ for value in values if type(value) is FunctionType}
    # `import package.module` leaves only the package in a variable.
    packages = {name for name in held if name in frame.f_globals or name in frame.f_locals}
    return held | {name for name in [*sys.modules] if name.partition(".")[0] in packages}


@lru_cache(maxsize=32)
def _imports(source: str, package: str | None) -> list[tuple[str, range]]:
    """Return each module that `source` may import, with the lines for which that counts."""
    # Python has already shown these warnings, when it imported the file.
    with warnings.catch_warnings(action="ignore"):
        pending: list[tuple[ast.AST, range]] = [(ast.parse(source), _EVERY_LINE)]
    found = []
    while pending:
        node, lines = pending.pop()
        if isinstance(node, ast.Import | ast.ImportFrom):
            counted = lines if lines is _EVERY_LINE else range(node.lineno, lines.stop)
            found += [(name, counted) for name in _named_modules(node, package)]
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and lines is _EVERY_LINE:
            lines = range(node.lineno, (node.end_lineno or 0) + 1)
        pending += [(child, lines) for child in _running_parts(node)]
    return found


def _named_modules(statement: ast.Import | ast.ImportFrom, package: str | None) -> Iterator[str]:
    if isinstance(statement, ast.Import):
        for alias in statement.names:
            yield from accumulate(alias.name.split("."), "{}.{}".format)
        return
    with suppress(ImportError):  # A relative import outside a package cannot have run.
        module = resolve_name("." * statement.level + (statement.module or ""), package)
        yield from (module, *(f"{module}.{alias.name}" for alias in statement.names))


def _running_parts(node: ast.AST) -> list[ast.AST]:
    """Return the statements in `node`, less those of a branch that mypy knows will not run."""
    if isinstance(node, ast.If):
        test = re.sub(_FOR_CHECKERS, "False", ast.unparse(node.test))
        words = re.findall(r"[^\W\d]\w*", re.sub(r"'\w*'", "", test))
        if _KNOWN_TO_MYPY.issuperset(words):
            # The test may fail here, as when it reads a variable named `platform`. Then both
            # branches count.
            with suppress(Exception):
                return [*(node.body if eval(test, {"sys": sys}) else node.orelse)]
    return [child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr)]
