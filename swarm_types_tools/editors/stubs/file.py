"""Read and write the generated stub, which is recognised by its first line."""

from pathlib import Path

from ...files import Changes
from ...trouble import Trouble

PATH = Path("typings", "swarm_groups.pyi")

_MARK = "# Written by `swarm-types stubs`, which will overwrite any edit."

# A checker would object to these `self` types, and a formatter would make the file stale.
HEADER = f"""{_MARK}
# type: ignore  # ty: ignore[unused-type-ignore-comment, unused-ignore-comment]
# pyrefly: ignore-errors
# ruff: noqa
# isort: skip_file
# fmt: off
"""
PLAIN = "# With --plain, which later runs keep: this file also serves .swarm-types/typeshed.\n"
"""The line that follows the header in a stub that describes plain collections too."""


def read() -> str | None:
    """Return the text, or `None` if there is no file."""
    try:
        text = PATH.read_text(encoding="utf-8-sig", errors="replace")
    except FileNotFoundError:
        return None
    except OSError as error:
        raise Trouble(f"cannot read {PATH}: {error.strerror}") from None
    if text.strip() and not text.startswith(_MARK):
        raise Trouble(f"{PATH} was not written by this command, and would be lost; move it away")
    return text


def is_plain(text: str) -> bool:
    return PLAIN.rstrip() in _lines(text)[: len(_lines(HEADER)) + 1]


def are_alike(old: str, new: str) -> bool:
    """Compare two texts, but for the white space that git or an editor may change."""
    return _lines(old) == _lines(new)


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.splitlines() if line.strip()]


def write(text: str) -> None:
    try:
        with Changes() as changes:
            changes.write(PATH, text.encode())
            changes.commit()
    except OSError as error:
        raise Trouble(f"cannot write {PATH}: {error.strerror}") from None
