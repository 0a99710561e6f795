"""Have a wheel tell the runtime which packages its build has lacked."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from ..compiler.rewriting.header import with_first_statement
from ..compiler.shipping.code import too_new
from .wheel import Wheel


def declare(wheel: Wheel, unseen: Mapping[str, Sequence[str]]) -> None:
    """`unseen` has the packages for each file. One statement serves all files of a package."""
    by_entry = defaultdict(set)
    for name, packages in unseen.items():
        for package in packages:
            by_entry[_entry(wheel, name)].add(package)
    for name, lacked in by_entry.items():
        runtime = "__import__('swarm_types._unseen', fromlist=['built_without'])"
        statement = f"{runtime}.built_without({', '.join(map(ascii, sorted(lacked)))})"
        source = wheel.changes.get(name) or wheel.read(name)
        try:
            wheel.changes[name] = with_first_statement(source, statement)
        except SyntaxError as error:
            raise too_new(name, error) from None


def _entry(wheel: Wheel, name: str) -> str:
    """Return the first of the wheel's files that Python runs when it imports the file `name`."""
    packages = (str(folder / "__init__.py") for folder in reversed(PurePosixPath(name).parents))
    return next((file for file in packages if file in wheel.names), name)
