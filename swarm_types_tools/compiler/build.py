"""`swarm-types build`: write a copy of some code with its group calls compiled."""

import os
import shutil
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from ..folders import is_installed
from ..progress import progress
from ..trouble import Rejected, Trouble
from . import output
from .plan import Plan, Request, digest
from .planner import ask_late
from .request import ask
from .skipped import skips_code
from .text import to_text

_CACHES = "__pycache__", ".mypy_cache"
_SKIPPED = (
    "mypy skips this line on this platform and version, or always; move the call into a "
    "function that it checks, or call the method on its class"
)


def main(arguments: Namespace) -> int:
    out = Path(arguments.out)
    inputs = _inputs(arguments.paths, out)
    sources = {
        target: source
        for name, path in inputs.items()
        for target, source in _tree(Path(name), path, out)
    }
    plan = _plan(inputs, sources)
    try:
        with output.staged(out) as stage, progress() as show:
            for target, source in sources.items():
                show(f"Writing {source}")
                _write(source, stage / target, plan)
    except OSError as error:
        raise Trouble(f"cannot build into {out} ({error}); it is as it was") from None
    return 0


def _inputs(paths: list[str], out: Path) -> dict[str, Path]:
    """Return each input by the name that it has in the output."""
    inputs: dict[str, Path] = {}
    for path in map(Path, paths):
        name = Path(os.path.abspath(path)).name  # noqa: PTH100  # Keeps a link's own name.
        if inputs.setdefault(name, path).resolve() != path.resolve():
            raise Trouble(f"{inputs[name]} and {path} would both be {out / name}; build them apart")
    return inputs


def _tree(target: Path, source: Path, out: Path, *above: Path) -> Iterator[tuple[Path, Path]]:
    """Yield `source` and all below it, through links, each after its place in the output."""
    if not source.exists():
        fix = "mend or remove the link" if source.is_symlink() else "name a file or a folder"
        raise Trouble(f"{source} does not exist; {fix}")
    real = source.resolve()
    if real in above:
        raise Trouble(f"{source} is a link to a folder that holds it; remove the link")
    if not above or source.is_symlink():
        written = out.resolve()
        if real.is_relative_to(written) or written.is_relative_to(real):
            raise Trouble(f"{out} overlaps {source}; pass --out a folder apart from the input")
    yield target, source
    for child in sorted(source.iterdir()) if source.is_dir() else ():
        if child.name not in _CACHES:
            yield from _tree(target / child.name, child, out, real, *above)


def _plan(inputs: dict[str, Path], sources: dict[Path, Path]) -> Plan:
    code = {
        target: source
        for target, source in sources.items()
        if source.suffix == ".py" and source.is_file() and not is_installed(str(target))
    }
    tops = {target.parts[0] for target in code}
    named = [str(path) for name, path in inputs.items() if name in tops]
    plan = ask(Request(named), may_fork=True) if named else {}
    files = {os.path.realpath(source): str(source) for source in code.values()}
    # mypy passes over a file that has a stub beside it, and those that `exclude` names.
    missed = {file: "" for real, file in files.items() if real not in plan}
    plan = ask_late(Request(late=missed)) | plan
    plan = {real: plan[real] for real in files if real in plan}
    errors = [line for planned in plan.values() for line in planned.errors]
    if errors := [*errors, *_skipped_sites(files, plan)]:
        raise Rejected("\n".join(errors), 1)
    return plan


def _skipped_sites(files: dict[str, str], plan: Plan) -> Iterator[str]:
    """Yield an error for each group call that would fail only on another platform or version."""
    suspects = {files[real]: "" for real in plan if skips_code(Path(real).read_bytes())}
    everywhere = ask_late(Request(late=suspects, sees_skipped=True))
    for real in filter(everywhere.__contains__, plan):
        compiled = {site.end for site in plan[real].sites}
        for site in everywhere[real].sites:
            if site.end not in compiled:
                yield site.error(real, _SKIPPED)


def _write(source: Path, target: Path, plan: Plan) -> None:
    planned = plan.get(os.path.realpath(source))
    if source.is_dir():
        target.mkdir()
        return
    shutil.copy2(source, target)
    if planned is None:
        return
    text = target.read_bytes()
    if digest(text) != planned.digest:
        raise Trouble(f"{source} has changed since it was type-checked; build again")
    if planned.sites:
        target.unlink()  # It may be read-only.
        target.write_bytes(to_text(text, str(source), planned.sites))
        shutil.copymode(source, target)
