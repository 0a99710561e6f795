"""Whether the project says that it runs on a Python that swarm-types does not."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

OLDEST = 11
"""The oldest Python 3 that swarm-types runs on."""
_FILES = "pyproject.toml", "setup.cfg", "setup.py"
_SETTING = r"""(?im)^[^#\n]*?(?:requires-python|python_requires|^python) *=[ "']*([^"'\n]+)"""


def warnings(paths: Sequence[str]) -> Iterator[str]:
    for file in dict.fromkeys(file for path in paths for file in _settings(Path(path).absolute())):
        for wanted in re.findall(_SETTING, file.read_text("utf-8", "replace"))[:1]:
            lower_bounds = re.findall(r"\b3\.(\d+)", re.sub(r"(<|!=)[^,]*", "", wanted))
            if max(map(int, lower_bounds), default=0) < OLDEST:
                fix = f"but swarm-types needs 3.{OLDEST} or later; raise it to that"
                yield f'warning: {file.name} allows Python "{wanted.strip()}", {fix}'


def _settings(path: Path) -> list[Path]:
    """Return the files with the settings of the nearest project around `path`."""
    files = [path / name for name in _FILES if (path / name).is_file()]
    return files or ([] if path.parent == path else _settings(path.parent))
