"""A script that imports each module named on its input, runs its cases and prints what they did."""

import json
import sys
import typing
from importlib import import_module
from types import BuiltinMethodType


def is_container_method(method):
    is_ours = method.__qualname__.startswith(("Swarm", "MutableSwarm.", "deque."))
    return isinstance(method, BuiltinMethodType) or is_ours


def outcome(case):
    try:
        receiver, result = case()
        if callable(result) and not is_container_method(result):
            result = result(1)
    except Exception as error:
        return type(error).__name__.replace("NoGroupMethodsError", "ElementTypeError")
    if isinstance(result, str) or callable(result):
        return "own attribute"
    trail = [result]
    while trail[-1].above:
        trail.append(trail[-1].above)
    if result.items is not receiver:
        return "another receiver"
    cls = f", cls={result.cls.__name__}" if result.cls else ""
    return f"{' > '.join(each.label for each in trail)}{cls}, times={result.times}"


def outcomes(name, count):
    """Return how the import of a module ends, and then each of its cases."""
    # New classes have no extensions but those that this import brings.
    for old in [each for each in sys.modules if each.startswith("program")]:
        del sys.modules[old]
    try:
        module = import_module(name)
    except Exception as error:
        # Python 3.11 wraps what `__set_name__` raises.
        return [type(error.__cause__ or error).__name__] * (count + 1)
    return ["imported", *(outcome(getattr(module, f"case{index}")) for index in range(count))]


if __name__ == "__main__":
    sys.path[0] = "."
    typing.reveal_type = lambda value: value  # The real one prints.
    json.dump({name: outcomes(name, n) for name, n in json.load(sys.stdin).items()}, sys.stdout)
