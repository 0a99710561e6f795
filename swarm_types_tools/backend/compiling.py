"""Compile the code in a wheel, where each module already has its installed name."""

import os
import re
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from ..compiler.frontend.request import approved
from ..compiler.plans.plan import Request
from ..compiler.shipping.code import compiled_text, script_name
from . import unseen
from .wheel import Wheel

_LIBRARY = re.compile(r"^[^/]+\.data/(?:purelib|platlib)/")
_SCRIPT = re.compile(r"[^/]+\.data/scripts/")


def compile_wheel(wheel: Wheel) -> None:
    with TemporaryDirectory() as folder:
        wanted = [name for name in wheel.names if _may_be_code(name, wheel)]
        unpacked = wheel.unpack(wanted, Path(folder))
        homes = _homes(unpacked)
        files = {name: _original(name, copy, homes) for name, copy in unpacked.items()}
        modules = {name: _module(name, file) for name, file in files.items()}
        extra = {str(files[name]): module for name, module in modules.items() if module}
        if not extra:
            return
        search_path = [*(str(home.resolve()) for home in homes), folder]
        request = Request(
            search_path=search_path,
            extra=extra,
            is_lenient=True,
            is_shipped=True,
            is_isolated=True,
            keeps_cache=False,
        )
        plan = approved(request)
        plans = {
            name: planned
            for name, file in files.items()
            if modules[name] and (planned := plan.file(os.path.realpath(file)))
        }
        for name, planned in plans.items():
            if planned.sites:
                wheel.changes[name] = compiled_text(unpacked[name].read_bytes(), name, planned)
        unseen.declare(wheel, {name: planned.unseen for name, planned in plans.items()})


def _may_be_code(name: str, wheel: Wheel) -> bool:
    is_code = PurePosixPath(name).suffix in (".py", ".pyi", ".pyw", ".wsgi", "")
    return (is_code or bool(_SCRIPT.match(name))) and not name.startswith(wheel.metadata_folder)


def _module(name: str, file: Path) -> str | None:
    path = PurePosixPath(_LIBRARY.sub("", name))
    if path.suffix == ".pyi":
        return None
    if path.suffix != ".py":
        return script_name(file)
    # A script, or a data file, may have dots in its path that are not those of a module's name.
    parts = [part.replace(".", "-") for part in path.with_suffix("").parts]
    return ".".join(parts).removesuffix(".__init__")


def _homes(unpacked: dict[str, Path]) -> list[Path]:
    """Return the project's folders, such as `src`, that the wheel's packages were taken from."""
    samples = {name.partition("/")[0]: name for name in unpacked if name.endswith(".py")}
    candidates = [Path(), *_folders(Path().glob("[!.]*")), *_folders(Path().glob("[!.]*/[!.]*"))]
    found = (
        next((home for home in candidates if _is_same(home / name, unpacked[name])), None)
        for name in samples.values()
    )
    return list(dict.fromkeys(filter(None, found)))


def _folders(paths: Iterable[Path]) -> list[Path]:
    return sorted(path for path in paths if path.is_dir() and path.parts[0] != "build")


def _original(name: str, copy: Path, homes: list[Path]) -> Path:
    """Return the project's own file, for messages to name, unless the backend has changed it."""
    return next((home / name for home in homes if _is_same(home / name, copy)), copy)


def _is_same(file: Path, other: Path) -> bool:
    return file.is_file() and file.read_bytes() == other.read_bytes()
