"""Plans and compiled code on disk, so that a start at which nothing has changed needs no mypy.

Compiled code never goes to `__pycache__`: it depends on other files' types, and a Python that does
not compile must not find it.
"""

# This runs at every start, and pathlib is slow to import.
# ruff: noqa: PTH105, PTH108, PTH112, PTH118, PTH119, PTH120, PTH123

import marshal
import os
import sys
from contextlib import suppress
from types import CodeType
from typing import Any

from ...cache_folders import make_private, own_folder, remove
from .inputs import digest, new_stamps
from .plan import FilePlan, Plan, Request

_FORMAT = 3
"""Raise this if a saved plan gets other fields, or if a site compiles to other code."""


class Cache:
    def __init__(self, home: str) -> None:
        """`home` is the folder that mypy runs in.

        mypy's `cache_dir` setting is ignored, as reading it would mean importing mypy.
        """
        self._home = home
        top = os.path.expanduser(os.environ.get("MYPY_CACHE_DIR") or ".mypy_cache")  # noqa: PTH111
        self.folder = own_folder(os.path.join(home, top), "swarm-types")
        self.plans = os.path.join(self.folder, "plans")
        self._code = os.path.join(self.folder, "code", f"{sys.implementation.cache_tag}-")

    def key(self, request: Request) -> str:
        settings = sorted(
            (name, os.environ[name])
            for name in os.environ
            if name.startswith("MYPY") or name == "PYTHONPATH"
            if name != "MYPY_CONFIG_FILE_DIR"  # mypy sets this one itself.
        )
        prefix = os.path.normpath(sys.prefix)  # After `../venv/bin/python`, it has the `..` too.
        fields = _FORMAT, self._home, tuple(request), settings, prefix, sys.version
        return digest(ascii(fields).encode())

    def saved(self, key: str) -> Plan | None:
        """Return the last plan with this key, which may be stale."""
        fields = _load(os.path.join(self.plans, key))
        return Plan(*fields) if fields else None

    def fresh(self, request: Request) -> Plan | None:
        plan = self.saved(self.key(request))
        renewed = new_stamps(plan.inputs) if plan else None
        if plan and renewed:
            plan.inputs.update(renewed)
            self.save(plan)
        return None if renewed is None else plan

    def save(self, plan: Plan) -> None:
        _store(os.path.join(self.plans, self.key(Request(*plan.request))), tuple(plan))

    def code(self, file: str, planned: FilePlan) -> CodeType | None:
        found = _load(self._code_file(file))
        return found[1] if found and found[0] == _made_from(file, planned) else None

    def save_code(self, file: str, planned: FilePlan, code: CodeType) -> None:
        _store(self._code_file(file), (_made_from(file, planned), code))

    def _code_file(self, file: str) -> str:
        return f"{self._code}{sys.flags.optimize}-{digest(os.fsencode(file))}"


def _made_from(file: str, planned: FilePlan) -> tuple[object, ...]:
    return _FORMAT, file, planned.digest, planned.packed_sites


def _load(path: str) -> Any:
    """Return what `_store` has saved, or `None` if the file is not just as that has left it."""
    try:
        with open(path, "rb", buffering=0) as stream:
            checksum, _, content = stream.read().partition(b"\n")
    except OSError:
        return None
    # marshal would take most damage for data, and run it or crash.
    return marshal.loads(content) if checksum == _checksum(path, content) else None


def _store(path: str, value: Any) -> None:
    """Replace the file atomically. A failure is ignored, as a missing cache only costs time."""
    content = marshal.dumps(value)
    draft = f"{path}.{os.urandom(4).hex()}"
    try:
        make_private(os.path.dirname(path))
        with open(draft, "wb", opener=lambda file, flags: os.open(file, flags, 0o600)) as stream:
            stream.write(_checksum(path, content) + b"\n" + content)
        if os.path.isdir(path):
            remove(path)
        os.replace(draft, path)
    except OSError:
        with suppress(OSError):
            os.unlink(draft)


def _checksum(path: str, content: bytes) -> bytes:
    return digest(os.fsencode(os.path.basename(path)) + content).encode()
