"""The plan for a request: from the cache if another process has just made it, or else by mypy."""

import os
from contextlib import suppress
from pathlib import Path

from ...cache_folders import make_private, remove
from ...folders import real_file
from ...locking import LOCK, turn_at
from ...mypy_cache import despite_the_cache
from ...project import Project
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
    if not (is_kept and request.keeps_cache and _is_usable(cache)):
        return _new_plan(request, late, watch)
    with turn_at(Path(cache.plans)):  # Without the lock, a check may only be made twice.
        fresh = cache.fresh(request)
        if fresh and all(real_file(file) in fresh.files for file in late.files):
            return fresh
        if old := cache.saved(cache.key(request)):
            late = _joined(Late(*old.late), late)
        plan = _new_plan(request, late, watch)._replace(is_saved=True)
        _tidy(cache)
        cache.save(plan)
    return plan


def _new_plan(request: Request, late: Late, watch: Watch) -> Plan:
    return despite_the_cache(lambda: new_plan(request, late, watch))


def _is_usable(cache: Cache) -> bool:
    try:
        make_private(cache.folder)
    except OSError:
        return False
    return True


def _joined(old: Late, new: Late) -> Late:
    """Merge the late imports of earlier runs with the new ones, so one run of mypy covers all."""
    files = {file: name for file, name in {**old.files, **new.files}.items() if Path(file).exists()}
    return Late(files, list(dict.fromkeys([*old.search_path, *new.search_path])))


def _tidy(cache: Cache) -> None:
    with suppress(OSError):
        Path(cache.folder, ".gitignore").write_text("*\n")
        plans = [path for path in Path(cache.plans).iterdir() if path.name != LOCK]
        for path in sorted(plans, key=os.path.getmtime)[:-_MOST_PLANS]:
            remove(path)
