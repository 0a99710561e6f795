"""What tests may replace with a mock. A mock stays behind when its target moves."""

import ast
from collections import defaultdict
from collections.abc import Collection
from itertools import pairwise

from .. import syntax
from ..file import File

_SUFFIXES = "Mock", "autospec", "setattr", "delattr", "spy"
_ANY_OWNER = "*"


class Mocks:
    def __init__(self) -> None:
        self.words: dict[str, str] = {}
        """Every word in the target or the spec of a mock."""
        self._paths: set[tuple[str, str]] = set()
        self._patched: dict[str, dict[str, str]] = defaultdict(dict)

    def patch_of(self, variable: str, modules: Collection[str]) -> str | None:
        """Return a place that may replace a variable of one of `modules`."""
        places = self._patched.get(variable, {})
        owners = [_ANY_OWNER, *(module.rpartition(".")[2] for module in modules)]
        return next((places[owner] for owner in owners if owner in places), None)

    def is_on_a_path(self, module: str, variable: str) -> bool:
        """Tell if a patch needs `variable` on its way, as that of `sea.time.sleep` needs `time`."""
        return (module.rpartition(".")[2], variable) in self._paths

    def note(self, node: ast.AST, file: File) -> None:
        match node:
            case ast.Call(callee) if makes_a_mock(callee):
                self._note_call(node, file.place(node))
            case ast.Constant(str(text)) if _is_path(text):  # It may be passed to a patch later.
                self._note_path(text, file.place(node))

    def _note_call(self, call: ast.Call, place: str) -> None:
        keywords = [str(keyword.arg) for keyword in call.keywords]
        specs = [keyword.value for keyword in call.keywords if "spec" in str(keyword.arg)]
        targets = [one for one in [*call.args[:2], *specs] if not isinstance(one, ast.Call)]
        for word in [*syntax.words(*targets), *keywords]:
            self.words.setdefault(word, place)
        for keyword in keywords:  # As in `patch.multiple(module, time=fake)`.
            self._note_path(keyword, place)
        for target in targets:
            match target:
                case ast.Constant(str(text)) | ast.JoinedStr([*_, ast.Constant(str(text))]):
                    self._note_path(text, place)
                case ast.BinOp(right=ast.Constant(str(text))):
                    self._note_path(text, place)

    def _note_path(self, path: str, place: str) -> None:
        """Only the last name of a path is replaced."""
        start, _, name = path.rpartition(".")
        owner = start.rpartition(".")[2] or _ANY_OWNER
        self.words.setdefault(name, place)
        self._paths.update(pairwise(path.split(".")))
        self._patched[name].setdefault(owner, place)


def makes_a_mock(callee: ast.expr) -> bool:
    """Tell if `callee` is `patch`, `patch.object`, `MagicMock` or the like."""
    name = syntax.last_name(callee)
    owner = syntax.last_name(callee.value) if isinstance(callee, ast.Attribute) else ""
    return "patch" in (name, owner) or name.endswith(_SUFFIXES)


def _is_path(text: str) -> bool:
    """A string with one dot is more often the name of a file."""
    parts = text.split(".")
    return len(parts) > 2 and all(part.isidentifier() for part in parts)
