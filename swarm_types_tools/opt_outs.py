"""Make mypy check every function of the project, as a command must see each call."""

import re
from importlib.machinery import PathFinder

from mypy.options import Options

from swarm_types_mypy.fullnames import PACKAGE
from swarm_types_mypy.internals.library import Files

from .folders import is_installed

_SETTINGS = re.compile(rb"^(?:\xef\xbb\xbf)?# mypy: .*", re.MULTILINE)
_BODIES = re.compile(rb"(no.)?(ignore.errors|check.untyped.defs)(?: *= *(\w+))?", re.IGNORECASE)
_IGNORE_ALL = re.compile(
    rb"((?:\xef\xbb\xbf)?(?:\s|#[^\r\n]*+)*?)#\s*type:\s*ignore(?=\s*(?:#|$))", re.MULTILINE
)


def check_every_body(options: Options) -> None:
    """Change `options` so that they skip no function."""
    force(options, check_untyped_defs=True, ignore_errors=False)
    if options.follow_imports == "silent":
        options.follow_imports = "normal"
    for section in options.per_module_options.values():
        if section.get("follow_imports") == "silent":
            section["follow_imports"] = "normal"


def follow_every_import(options: Options) -> None:
    """Change `options` so that they skip no module, but for installed ones that they name."""
    options.follow_imports = "normal"
    for pattern, section in options.per_module_options.items():
        top = pattern.partition(".")[0]
        spec = PathFinder.find_spec(top) if "follow_imports" in section else None
        if top == PACKAGE or not (spec and is_installed(spec.origin or "")):
            section.pop("follow_imports", None)


def skips_anything(options: Options) -> bool:
    """Tell if `options` make mypy skip code or errors that our commands do not skip."""
    # mypy cannot apply a section yet, as that may name the error codes of another plugin.
    return any(
        not section.get("check_untyped_defs", options.check_untyped_defs)
        or section.get("ignore_errors", options.ignore_errors)
        or section.get("follow_imports", options.follow_imports) in ("skip", "error")
        for section in ({}, *options.per_module_options.values())
    )


def force(options: Options, **settings: object) -> None:
    """Give every module these `settings`, whatever its own section of the configuration says."""
    for name, value in settings.items():
        setattr(options, name, value)
    options.per_module_options = {
        pattern: section | settings for pattern, section in options.per_module_options.items()
    }


def without_opt_out(source: bytes) -> bytes | None:
    """Return `source` less the comments that keep mypy out of it, if it has any."""
    opened = source
    if b"# mypy: " in source:
        opened = _SETTINGS.sub(lambda line: _BODIES.sub(b"check-untyped-defs", line[0]), source)
    if found := _IGNORE_ALL.match(opened):
        opened = found[1] + b"#" + opened[found.end() :]
    return None if opened == source else opened


def ignores_errors(source: bytes) -> bool:
    """Tell if a comment in `source` has mypy say nothing of it."""
    return bool(_IGNORE_ALL.match(source)) or any(
        name.startswith(b"ignore") and bool(negation) == (value in (b"false", b"no", b"off", b"0"))
        for line in _SETTINGS.findall(source)
        for negation, name, value in _BODIES.findall(line.lower())
    )


class OpenedFiles(Files):
    """Shows mypy the project's files without the comments that turn its checks off.

    All code keeps its line and column.
    """

    def original(self, path: str) -> bytes:
        return super().read(path)

    def exists(self, path: str, real_only: bool = False) -> bool:
        # mypy's native parser asks with `real_only`. If the answer is yes, it reads the file from
        # the disk by itself, and would miss our edits.
        return super().exists(path) and not (real_only and not is_installed(path))

    def read(self, path: str) -> bytes:
        source = super().read(path)
        if path.endswith(".pyi") or is_installed(path):
            return source
        return without_opt_out(source) or source
