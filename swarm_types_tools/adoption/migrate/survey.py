"""Read the given files, and plan every move that their syntax shows to be safe."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ...trouble import Trouble
from . import static, subclass
from .context import Context
from .moves import Left, Move
from .program import Module, Program
from .sources import Sources, path_of

_UNPARSABLE = SyntaxError, ValueError, RecursionError


@dataclass
class Survey:
    moves: list[Move] = field(default_factory=list)
    left: list[Left] = field(default_factory=list)
    unparsed: dict[Path, str] = field(default_factory=dict)
    """From each file with a syntax error to the line that reports it."""
    lines: int = 0


def survey(sources: Sources, show: Callable[[str], None]) -> Survey:
    found = Survey()
    modules, texts = [], {}
    for source in sources.checked:
        path = path_of(source)
        show(f"Reading {path}")
        try:
            data = path.read_bytes()
        except OSError as error:
            raise Trouble(f"cannot read {path}: {error.strerror}") from None
        try:
            modules.append(Module(source.module, path, data))
        except _UNPARSABLE as error:
            line, message = getattr(error, "lineno", None) or 1, getattr(error, "msg", error)
            found.unparsed[path] = f"{path}:{line}: error: {message}; the file is left alone"
            texts[str(path)] = data.decode(errors="replace")
    found.lines = sum(len(module.data.splitlines()) for module in modules)
    editable = set(modules)
    for path in sources.excluded:
        show(f"Reading {path}")
        # No import names such a module, so nothing moves into it.
        with suppress(OSError, *_UNPARSABLE):
            modules.append(Module(f"<{path}>", path, path.read_bytes()))
    show("Planning")
    context = Context(Program(modules), texts, sources.twins)
    classes = [cls for cls in context.program.classes.values() if cls.module in editable]
    # Helpers first: unlike a list's method, one cannot give way by taking another name.
    for rules in static, subclass:
        for cls in classes:
            for each in rules.plan(context, cls):
                if isinstance(each, Move):
                    found.moves.append(each)
                else:
                    found.left.append(each)
    return found
