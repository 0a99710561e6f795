"""`swarm-types init`: plan every change to the project's settings, and then make them all."""

import argparse
import sys
from collections.abc import Iterator

from .. import edits
from ..adoption import requires_python
from ..editors import typeshed
from ..trouble import Trouble
from . import build_system, checkers, dependency, mypy_settings, ruff_settings, stub
from .plan import Plan

_PROJECT_FILES = "pyproject.toml", "setup.cfg", "setup.py", "requirements.txt", "requirements.in"


def main(arguments: argparse.Namespace) -> int:
    plan = Plan()
    if not any((plan.root / name).is_file() for name in _PROJECT_FILES):
        raise Trouble(
            "this folder has no pyproject.toml, setup.cfg, setup.py or requirements.txt; "
            "run the command in the root of a project"
        )
    copy = _fill(plan, compiles=arguments.compile)
    changes = [edits.Edit(file.name, file.old, file.new()) for file in plan.changed()]
    if arguments.diff:
        sys.stdout.buffer.writelines(edits.diff(changes))
    else:  # The copy comes first, as a checker may crash if its settings name a missing one.
        edits.write(changes, prepare=copy.write if copy else None)
    report = _report(plan, copy, is_trial=arguments.diff)
    print(*report, sep="\n", file=sys.stderr if arguments.diff else sys.stdout)
    return 0


def _fill(plan: Plan, *, compiles: bool) -> typeshed.Copy | None:
    """Plan the changes. Return the copy of typeshed, if that must be written too."""
    origin = dependency.origin_for(plan)
    dependency.add(plan, origin)
    mypy_settings.set_up(plan, compiles=compiles, is_wrapped=bool(build_system.wrapper_of(plan)))
    ruff_settings.set_up(plan)
    for warning in requires_python.warnings([str(plan.root)]):
        plan.left.append(f"{warning.removeprefix('warning: ')}.")
    if not compiles:
        return None
    build_system.wrap(plan, origin)
    if not checkers.set_up(plan):
        return None
    stub.add(plan)
    copy = typeshed.Copy()
    if copy.state and copy.is_mypys:
        plan.left.append(
            "If you use pyright or Pylance, install pyright and run this command again. Until "
            "then, the copy of typeshed lacks their stubs for other packages."
        )
    return copy if copy.state else None


def _report(plan: Plan, copy: typeshed.Copy | None, *, is_trial: bool) -> Iterator[str]:
    changed, wrote = ("Would change", "Would write") if is_trial else ("Changed", "Wrote")
    left = list(plan.left)
    for file in plan.changed():
        yield f"{wrote if file.old is None else changed} {file.name} to:"
        yield from (f"- {purpose}" for purpose in file.purposes)
        if file.has_bom and file.path.name in mypy_settings.FILES:
            left.append(f"Save {file.name} without its byte order mark, or mypy cannot read it.")
    if copy:
        yield f"{wrote} {typeshed.PATH.as_posix()} ({copy.origin})"
    elif not plan.changed():
        yield "Nothing to change."
    if left:
        yield "Left for you:"
        yield from (f"- {sentence}" for sentence in left)
