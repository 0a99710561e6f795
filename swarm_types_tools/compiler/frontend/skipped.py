"""Code that mypy skips because of a test that it decides, such as `sys.platform == "win32"`.

The plugin compiles a call there if the names around it give its type. To find the others, such as
those that need an import which mypy skips too, code that is shipped is checked with every branch.
"""

import ast
import re

from mypy.options import Options

from swarm_types_mypy.internals.library import copy_of

PROBLEM = (
    "mypy skips this line on this platform and version, or always; move the call into a "
    "function that it checks, or call the method on its class"
)
_ALWAYS_DECIDED = "sys.platform", "sys.version_info", "TYPE_CHECKING", "MYPY", "no_type_check"


def decided_names(options: Options) -> re.Pattern[bytes]:
    names = [*_ALWAYS_DECIDED, *options.always_true, *options.always_false]
    for section in options.per_module_options.values():
        own = copy_of(options, section)
        names += *own.always_true, *own.always_false
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, names))})\b".encode())


def skips_code(source: bytes, names: re.Pattern[bytes]) -> bool:
    """Tell if mypy may skip a part of `source`. It skips nothing for `if TYPE_CHECKING:` alone."""
    found = set(names.findall(source))
    if found != {b"TYPE_CHECKING"}:
        return bool(found)
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except SyntaxError:
        return False
    lone = {node.test for node in nodes if isinstance(node, ast.If) and not node.orelse}
    return any(
        "TYPE_CHECKING" in (getattr(node, "id", None), getattr(node, "attr", None))
        for node in nodes
        if node not in lone
    )


def undecided(source: bytes, names: re.Pattern[bytes]) -> bytes:
    """Return `source` with those `names` misspelt, so that they mean nothing to mypy."""
    return names.sub(lambda name: name[0][:-1] + b"_", source)
