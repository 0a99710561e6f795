"""Use every command once, as a user would, in a folder whose name has a space and an accent.

Run it in a throwaway environment that has swarm-types[migrate], pytest, hatchling and editables: it
installs a project there. It is meant for Windows, and exits 1 if a check fails.
"""

import os
import platform
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

SHOP = "from . import sea\ndef stock() -> list[sea.{}]:\n    return []\n"
FILES = {
    "pyproject.toml": """\
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"
[project]
name = "fishery"
version = "1"
dependencies = ["swarm-types"]
scripts = { fishery = "fishery.cli:main" }
[tool.hatch.build]
dev-mode-exact = true  # On Windows, Python 3.11 misreads a path with an accent in a .pth file.
[tool.mypy]
native_parser = false  # It needs bcryptprimitives.dll, which Wine 8 lacks.
""",
    "fishery/__init__.py": "",
    "fishery/sea.py": """\
from typing import Self
from swarm_types import Group, groupmethod
class Fish:
    @groupmethod
    def who(cls, school: Group[Self]) -> str:
        return cls.__name__
class Herring(Fish): ...
class Sardine(Fish): ...
""",
    "fishery/shop.py": SHOP.format("Herring"),
    "fishery/cli.py": "from .shop import stock\ndef main() -> None:\n    print(stock().who())\n",
    "main.py": "from fishery.shop import stock\nprint(stock().who())\n",
    "parent.py": """\
import multiprocessing, subprocess, sys
from fishery.cli import main
if __name__ == "__main__":
    subprocess.run([sys.executable, "main.py"])
    worker = multiprocessing.Process(target=main)
    worker.start()
    worker.join()
""",
    "wrong.py": "from fishery.shop import stock\nstock().who(1)\n",
    "test_shop.py": """\
from fishery.shop import stock
def test_stock() -> None:
    assert stock().who() == "Herring"
""",
    "old.py": """\
class Cod:
    weight = 1
    @staticmethod
    def heaviest(cods: "list[Cod]") -> int:
        return max(cod.weight for cod in cods)
print("weighs", Cod.heaviest([Cod()]))
""",
}


class Checks:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.failed = 0

    def write(self, name: str, text: str) -> None:
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text, encoding="utf-8", newline="\r\n")

    def expect(self, line: str, wanted: str, status: int = 0) -> None:
        program, *arguments = line.split()
        done = subprocess.run(
            [Path(sys.executable).with_name(program), *arguments],
            cwd=self.root,
            input="",
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        is_right = wanted in done.stdout and done.returncode == status
        print("ok    " if is_right else "FAILED", line, flush=True)
        if not is_right:
            self.failed += 1
            print(f"wanted {wanted!r} and status {status}, not {done.returncode}:\n{done.stdout}")

    def restock(self, element: str) -> None:
        """Change the element type, and keep the file's size and time."""
        before = (self.root / "fishery/shop.py").stat()
        self.write("fishery/shop.py", SHOP.format(element))
        os.utime(self.root / "fishery/shop.py", ns=(before.st_atime_ns, before.st_mtime_ns))


def use_commands(checks: Checks) -> None:
    checks.expect("swarm-types init --diff", '+plugins = ["swarm_types.mypy"]')
    checks.expect("swarm-types init", "Changed pyproject.toml")
    checks.expect("mypy main.py", "needs compiling", status=1)
    checks.expect("swarm-types init --compile", "swarm_types.backend:hatchling")
    checks.expect("swarm-types init --compile", "Nothing to change")
    checks.expect("mypy main.py", "Success")
    checks.expect("swarm-types run main.py", "Herring")
    checks.restock("Sardine")
    checks.expect("swarm-types run main.py", "Sardine")
    checks.restock("Herring")
    checks.expect("swarm-types run -m main", "Herring")
    checks.expect("swarm-types run parent.py", "Herring\nHerring")
    checks.expect("swarm-types run --lenient wrong.py", "wrong.py:2: error: Too many", status=1)
    for _ in range(2):  # The second replaces the first's output.
        checks.expect("swarm-types build fishery main.py pyproject.toml --out out", "")
    checks.expect("python out/main.py", "Herring")
    checks.expect("pytest --swarm", "1 passed")
    checks.expect("swarm-types stubs fishery", "")
    checks.expect("swarm-types stubs --check fishery", "")
    checks.expect("swarm-types scan old.py", "1 finding", status=1)
    checks.expect("swarm-types migrate old.py", "marked Cod.heaviest")
    checks.expect("python old.py", "weighs 1")


def use_backend(checks: Checks) -> None:
    checks.expect("python -m pip install .", "Successfully installed")
    checks.expect("fishery", "Herring")
    checks.expect("python -m pip install -e .", "Successfully installed")
    checks.expect("pytest", "1 passed")
    checks.restock("Sardine")
    checks.expect("fishery", "Sardine")
    checks.expect("python main.py", "Sardine")
    checks.expect("python -m pip uninstall -y fishery", "Successfully uninstalled")


def main() -> None:
    print(platform.system(), "CPython", platform.python_version())
    with TemporaryDirectory() as folder:
        checks = Checks(Path(folder, "my café"))
        for name, text in FILES.items():
            checks.write(name, text)
        use_commands(checks)
        use_backend(checks)
    sys.exit(1 if checks.failed else 0)


if __name__ == "__main__":
    main()
