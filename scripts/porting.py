"""What the ports share: a package's source in a temporary folder, and a way to edit it."""

import os
import subprocess
import sys
import tarfile
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import libcst as cst
from libcst import matchers as m
from libcst.helpers import ensure_type

Node = TypeVar("Node", bound=cst.CSTNode)


class Checkout:
    """A package's unpacked source, with what it needs in a folder beside it."""

    def __init__(self, work: Path, name: str, version: str, needs: Sequence[str] = ()) -> None:
        self.root = work / f"{name}-{version}"
        self._libraries = work / "libraries"
        pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
        download = ["download", "--no-deps", f"--no-binary={name}", f"{name}=={version}"]
        subprocess.run([*pip, *download, f"--dest={work}"], check=True)
        if needs:
            subprocess.run([*pip, "install", f"--target={self._libraries}", *needs], check=True)
        with tarfile.open(f"{self.root}.tar.gz") as archive:
            archive.extractall(work, filter="data")

    def python(self, *arguments: str) -> str:
        """Return what Python prints for `arguments`, or exit if it fails."""
        done = subprocess.run(
            [sys.executable, *arguments],
            cwd=self.root,
            env=os.environ | {"PYTHONPATH": str(self._libraries)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            check=False,
        )
        if done.returncode:
            sys.exit(f"{done.stdout}python {' '.join(arguments)} failed")
        return done.stdout


def replace(tree: Node, pattern: m.BaseMatcherNode, code: str) -> Node:
    """Return `tree` with the expression `code` wherever `pattern` matches."""
    return ensure_type(m.replace(tree, pattern, cst.parse_expression(code)), type(tree))
