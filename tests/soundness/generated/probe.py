"""A script that imports each module named on its input, runs its calls and prints what they did."""

import json
import sys
import typing
from collections.abc import Iterator
from importlib import import_module
from types import BuiltinMethodType


def is_container_method(method):
    is_ours = method.__qualname__.startswith(("Swarm", "MutableSwarm.", "deque."))
    return isinstance(method, BuiltinMethodType) or is_ours


def described(result, receiver):
    """Say which group methods have run, from the `Ran` that they returned."""
    trail = [result]
    while trail[-1].above:
        trail.append(trail[-1].above)
    if result.items is not receiver:
        return "another receiver"
    cls = f", cls={result.cls.__name__}" if result.cls else ""
    return f"{' > '.join(each.label for each in trail)}{cls}, times={result.times}"


def outcome(case):
    try:
        receiver, result = case()
        if callable(result) and not is_container_method(result):
            result = result(1)
    except Exception as error:
        return type(error).__name__.replace("NoGroupMethodsError", "ElementTypeError")
    if isinstance(result, str) or callable(result):
        return "own attribute"
    return described(result, receiver)


def outcome_of_two_runs(case):
    """A site may take a faster path the second time."""
    first, second = outcome(case), outcome(case)
    return first if first == second else f"first {first}, then {second}"


def import_anew(name):
    # New classes have no extensions but those that this import brings.
    for old in [each for each in sys.modules if each.startswith("program")]:
        del sys.modules[old]
    return import_module(name)


def case_outcomes(name, count):
    """Return how the import of a module ends, and then each of its cases."""
    try:
        module = import_anew(name)
    except Exception as error:
        # Python 3.11 wraps what `__set_name__` raises.
        return [type(error.__cause__ or error).__name__] * (count + 1)
    cases = [getattr(module, f"case{index}") for index in range(count)]
    return ["imported", *map(outcome_of_two_runs, cases)]


def site_run(site, receiver):
    """Return the outcome of one run, the message of its error, and what an iterator has left."""
    message = ""
    try:
        result = site(receiver)
        if callable(result):
            result = result(1)
    except Exception as error:
        what, message = type(error).__name__, str(error)
    else:
        what = described(result, receiver) if type(result).__name__ == "Ran" else ascii(result)
    return what, message, len(list(receiver)) if isinstance(receiver, Iterator) else None


def site_runs(site, makers):
    """Return the runs for each receiver: two in a row, and one after the site has met the rest."""
    runs = [[site_run(site, make()), site_run(site, make())] for make in makers]
    return [[*two, site_run(site, make())] for two, make in zip(runs, makers, strict=True)]


if __name__ == "__main__":
    sys.path[0] = "."
    typing.reveal_type = lambda value: value  # The real one prints.
    wanted = json.load(sys.stdin)
    answers = {name: case_outcomes(name, count) for name, count in wanted["cases"].items()}
    for name in wanted["sites"]:
        answers[name] = [site_runs(*site) for site in import_anew(name).SITES]
    json.dump(answers, sys.stdout)
