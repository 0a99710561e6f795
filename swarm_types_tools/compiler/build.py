"""`swarm-types build`: write a copy of some code with its group calls compiled."""

import os
import shutil
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from ..folders import is_installed
from ..progress import progress
from ..trouble import Trouble
from .frontend.request import approved
from .plans.plan import FilePlan, Request
from .shipping import output
from .shipping.code import compiled_text, script_name

_CACHES = "__pycache__", ".mypy_cache", ".swarm-types"


def main(arguments: Namespace) -> int:
    out = Path(arguments.out)
    inputs = _inputs(arguments.paths, out)
    sources = {
        target: source
        for name, path in inputs.items()
        for target, source in _tree(Path(name), path, out)
    }
    plans = _plans(inputs, sources, is_lenient=arguments.lenient)
    try:
        with output.staged(out) as stage, progress() as show:
            for target, source in sources.items():
                show(f"Writing {source}")
                _write(source, stage / target, plans.get(source))
    except OSError as error:
        raise Trouble(f"cannot build into {out} ({error}); the folder is unchanged") from None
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
    """Yield (path in the output, source) for `source` and all below it, following links."""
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


def _plans(
    inputs: dict[str, Path], sources: dict[Path, Path], *, is_lenient: bool
) -> dict[Path, FilePlan | None]:
    """Return the plan of each source file that is code."""
    files = {
        target: source
        for target, source in sources.items()
        if source.is_file() and not is_installed(str(target))
    }
    # mypy passes over scripts, a file that has a stub beside it, and those that `exclude` names.
    extra = {
        str(source): name
        for source in files.values()
        if (name := "" if source.suffix == ".py" else script_name(source)) is not None
    }
    tops = {target.parts[0] for target in files if target.suffix == ".py"}
    named = [str(path) for name, path in inputs.items() if name in tops]
    if not extra:
        return {}
    request = Request(named, extra=extra, is_lenient=is_lenient, is_shipped=True)
    plan = approved(request, may_fork=True)
    return {Path(file): plan.file(os.path.realpath(file)) for file in extra}


def _write(source: Path, target: Path, planned: FilePlan | None) -> None:
    if source.is_dir():
        target.mkdir()
    elif planned:
        target.write_bytes(compiled_text(source.read_bytes(), str(source), planned))
        (shutil.copymode if planned.sites else shutil.copystat)(source, target)
    else:
        shutil.copy2(source, target)
