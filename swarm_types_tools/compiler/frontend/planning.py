"""A new plan: which checks a request needs, and whether their errors stop the command."""

import os
from pathlib import Path

from ...folders import real_file
from ...trouble import Rejected, Trouble
from ..plans.inputs import digest
from ..plans.plan import FilePlan, Late, Plan, Request
from . import sources
from .check import Check
from .run import Mode
from .watch import Watch


def new_plan(request: Request, late: Late, watch: Watch) -> Plan:
    extra = sources.files_in(request.extra, watch) | sources.with_neighbours(late.files, watch)
    wider = request._replace(search_path=[*request.search_path, *late.search_path])
    # Importers see a file's stub in its place, so the file itself needs a check of its own.
    unstubbed = {file: name for file, name in extra.items() if not Path(f"{file}i").exists()}
    check = _check(wider._replace(extra=unstubbed), watch, Mode.PROGRAM)
    check.refuse_ambiguous_imports()
    files = check.files()
    rejection = _rejection(check, request, watch)
    if rest := {file: name for file, name in extra.items() if real_file(file) not in files}:
        alone = wider._replace(paths=(), module=None, extra=rest)
        files = _check(alone, watch, Mode.STUBBED).files() | files
    for file in filter(os.path.isfile, extra):  # No import can reach some, as in `my-template/`.
        files.setdefault(real_file(file), FilePlan(digest(Path(file).read_bytes())))
    if request.is_shipped and not rejection:
        errors = _why_not_shipped(request, [real_file(file) for file in extra], files)
        rejection = Rejected("\n".join(errors), 1) if errors else None
    return Plan(
        tuple(request),
        tuple(late),
        {path: tuple(planned) for path, planned in files.items()},
        (str(rejection), rejection.status) if rejection else None,
        watch.inputs(),
        is_saved=False,
    )


def _check(request: Request, watch: Watch, mode: Mode) -> Check:
    """A wheel's build avoids other plugins. django-stubs, for one, runs the project's settings."""
    if not request.is_isolated:
        return Check(request, watch, mode)
    check = Check(request._replace(loads_plugins=False), watch, mode)
    call = check.isolation.call_for_plugins() if check.run.plugins else None
    if call is None:
        return check
    try:
        return Check(request, watch, mode)
    except (Rejected, Trouble) as failure:
        raise Trouble(
            f"{failure}\nThe build runs your other mypy plugins because the call at {call} is in "
            "doubt without them. Annotate its receiver, or give them what they need: packages in "
            '"requires" in [build-system], and variables in the environment.'
        ) from None


def _rejection(check: Check, request: Request, watch: Watch) -> Rejected | None:
    """Return the errors that stop a command, if there are any.

    If the project's own mypy accepts the code, only an error in a group call stops it.
    """
    errors = check.errors(is_lenient=request.is_lenient)
    if not request.is_lenient and (check.run.blockers or (errors and check.run.sees_more)):
        as_configured = Check(request._replace(extra={}), watch, Mode.CONFIGURED)
        own = as_configured.errors(is_lenient=False)
        errors = own + [line for line in check.errors(is_lenient=True) if line not in own]
    return check.run.project.rejection(errors) if errors else None


def _why_not_shipped(request: Request, shipped: list[str], files: dict[str, FilePlan]) -> list[str]:
    """Return the errors in the files `shipped`, which no later import can report."""
    plans = [files[path] for path in dict.fromkeys(shipped) if path in files]
    errors = [line for planned in plans for line in planned.errors]
    if request.is_isolated:
        errors += [line for planned in plans for line in planned.blockers]
    return errors
