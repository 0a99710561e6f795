"""Warns of a wheel that was built without a package which turns out to have group methods.

Its build could not know their names, and so has compiled no call of them. Shipped wheels call
`built_without`, so that name must stay.
"""

import sys
import warnings

_with_methods: set[str] = set()
"""The modules that have defined a group method."""
_lacking: dict[str, list[tuple[str, str]]] = {}
"""For each package, the name and file of the modules that have not yet been warned of it."""


def built_without(*packages: str) -> None:
    caller = sys._getframe(1)
    for package in packages:
        built = str(caller.f_globals.get("__name__")), caller.f_code.co_filename
        _lacking.setdefault(package, []).append(built)
    for module in list(_with_methods):
        note_group_method(module)


def note_group_method(module: str) -> None:
    _with_methods.add(module)
    for package in list(_lacking):
        if f"{module}.".startswith(f"{package}."):
            for built, file in _lacking.pop(package, ()):
                message = (
                    f"{built} was built without {package}, so it cannot call the group methods of "
                    f'that package on plain collections: add {package} to "requires" in the '
                    f"[build-system] of {built}, and build it again"
                )
                warnings.warn_explicit(message, RuntimeWarning, file, 1)
