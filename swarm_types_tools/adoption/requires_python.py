"""Whether the project says that it runs on a Python that swarm-types does not."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

OLDEST = 11
"""The oldest Python 3 that swarm-types runs on."""
_SETTING = re.compile(
    r"""(?im)^[^#\n]*?(?:requires-python|python_requires|^python)\s*=\s*["']?([<>=~^!\d][^"'\n]*)"""
)
_LOWER_BOUND = re.compile(r"(?:^|[,\s>~^]|[>=~]=)\s*3\.(\d+)")


def warnings(paths: Sequence[str]) -> Iterator[str]:
    for folder in dict.fromkeys(filter(None, map(_project_folder, paths))):
        for file in _files(folder):
            for wanted in _SETTING.findall(file.read_text("utf-8", "replace"))[:1]:
                bounds = _LOWER_BOUND.findall(re.sub(r"(<|!=)[^,]*", "", wanted))
                if max(map(int, bounds), default=0) < OLDEST:
                    yield (
                        f'warning: {file.name} allows Python "{wanted.strip()}", but swarm-types '
                        f"needs 3.{OLDEST} or later; raise it to that"
                    )


def _files(folder: Path) -> list[Path]:
    files = (folder / name for name in ("pyproject.toml", "setup.cfg", "setup.py"))
    return [file for file in files if file.is_file()]


def _project_folder(path: str) -> Path | None:
    return next(filter(_files, [Path(path).absolute(), *Path(path).absolute().parents]), None)
