"""The plan for a request: from the cache if another process has just made it, or else by mypy."""

import os
from contextlib import suppress
from pathlib import Path

from ...folders import real_file
from ...project import Project, lock_in
from ...trouble import Rejected
from ..plans.cache import Cache
from ..plans.inputs import digest
from ..plans.plan import FilePlan, Late, Plan, Request
from . import sources
from .check import Check
from .run import Mode
from .watch import Watch

_MOST_PLANS = 64


def plan_for(request: Request, late: Late) -> Plan:
    watch = Watch()  # This comes first, as an input may change while mypy reads it.
    cache, project = Cache(str(Path.cwd())), Project()
    watch.settings(project.options.config_file)
    is_kept = project.options.incremental and project.options.cache_dir != os.devnull
    lock = lock_in(Path(cache.plans)) if is_kept and request.keeps_cache else None
    if lock is None:
        return _new_plan(request, late, watch)
    with lock:
        fresh = cache.fresh(request)
        if fresh and all(real_file(file) in fresh.files for file in late.files):
            return fresh
        if old := cache.saved(cache.key(request)):
            late = _joined(Late(*old.late), late)
        plan = _new_plan(request, late, watch)._replace(is_saved=True)
        _tidy(cache)
        cache.save(plan)
    return plan


def _joined(old: Late, new: Late) -> Late:
    """Merge the late imports of earlier runs with the new ones, so one run of mypy covers all."""
    files = {file: name for file, name in {**old.files, **new.files}.items() if Path(file).exists()}
    return Late(files, list(dict.fromkeys([*old.search_path, *new.search_path])))


def _tidy(cache: Cache) -> None:
    with suppress(OSError):
        Path(cache.folder, ".gitignore").write_text("*\n")
        plans = [path for path in Path(cache.plans).iterdir() if path.name != "lock"]
        for path in sorted(plans, key=os.path.getmtime)[:-_MOST_PLANS]:
            path.unlink()


def _new_plan(request: Request, late: Late, watch: Watch) -> Plan:
    extra = sources.files_in(request.extra, watch) | sources.with_neighbours(late.files, watch)
    wider = request._replace(search_path=[*request.search_path, *late.search_path])
    # Importers see a file's stub in its place, so the file itself needs a check of its own.
    unstubbed = {file: name for file, name in extra.items() if not Path(f"{file}i").exists()}
    check = Check(wider._replace(extra=unstubbed), watch)
    check.refuse_ambiguous_imports()
    files = check.files()
    rejection = _rejection(check, request, watch)
    if rest := {file: name for file, name in extra.items() if real_file(file) not in files}:
        alone = wider._replace(paths=(), module=None, extra=rest)
        files = Check(alone, watch, Mode.STUBBED).files() | files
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
