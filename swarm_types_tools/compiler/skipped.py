"""Code that mypy skips because of a test that it decides, such as `sys.platform == "win32"`."""

import ast
import re

_DECIDED = re.compile(rb"\b(?:sys\.platform|sys\.version_info|TYPE_CHECKING|no_type_check)\b")


def skips_code(source: bytes) -> bool:
    """Tell if mypy may skip a part of `source`. It skips nothing for `if TYPE_CHECKING:` alone."""
    names = _DECIDED.findall(source)
    if set(names) != {b"TYPE_CHECKING"}:
        return bool(names)
    nodes = list(ast.walk(ast.parse(source)))
    lone = {node.test for node in nodes if isinstance(node, ast.If) and not node.orelse}
    return any(
        "TYPE_CHECKING" in (getattr(node, "id", None), getattr(node, "attr", None))
        for node in nodes
        if node not in lone
    )


def undecided(source: bytes) -> bytes:
    """Return `source` with those names misspelt, so that they mean nothing to mypy."""
    return _DECIDED.sub(lambda name: name[0][:-1] + b"_", source)
