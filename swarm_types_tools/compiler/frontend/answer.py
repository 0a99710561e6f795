"""The plan for a request: from the cache if another process has just made it, or else by mypy."""

import os
from contextlib import suppress
from pathlib import Path

from ...folders import real_file
from ...project import Project, lock_in
from ..plans.cache import Cache
from ..plans.plan import Late, Plan, Request
from .planning import new_plan
from .watch import Watch

_MOST_PLANS = 64


def plan_for(request: Request, late: Late) -> Plan:
    watch = Watch()  # This comes first, as an input may change while mypy reads it.
    cache, project = Cache(str(Path.cwd())), Project()
    watch.settings(project.options.config_file)
    is_kept = project.options.incremental and project.options.cache_dir != os.devnull
    lock = lock_in(Path(cache.plans)) if is_kept and request.keeps_cache else None
    if lock is None:
        return new_plan(request, late, watch)
    with lock:
        fresh = cache.fresh(request)
        if fresh and all(real_file(file) in fresh.files for file in late.files):
            return fresh
        if old := cache.saved(cache.key(request)):
            late = _joined(Late(*old.late), late)
        plan = new_plan(request, late, watch)._replace(is_saved=True)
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
