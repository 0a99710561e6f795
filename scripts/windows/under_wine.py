"""Run `commands.py` on conda-forge's Windows CPython, under Wine.

It needs `wine` and `micromamba` on the PATH, and the package indexes. All that it makes is in a
temporary folder. It exits 1 if a check fails.
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

VERSION = "3.11"
"""Later versions call functions that Wine 8 lacks: `CopyFile2`, and those of WMI."""
HERE = Path(__file__).resolve().parent
TOOLS = ["pytest", "hatchling", "editables"]
OF_WINDOWS = ["colorama"]
"""pip reads a requirement's markers for this system, and not for the one that it downloads for."""


def run(*command: str | Path, **variables: str) -> str:
    inherited = {name: value for name, value in os.environ.items() if "PYTHON" not in name}
    # Under Wine, Python cannot start with a stream that is closed or is a file.
    done = subprocess.run(
        command,
        env=inherited | variables,
        input="",
        capture_output=True,
        errors="replace",
        check=False,
    )
    if done.returncode:
        sys.exit(f"{done.stdout}{done.stderr}{' '.join(map(str, command))} failed")
    return done.stdout


def main() -> None:
    with TemporaryDirectory() as name:
        python, wheels, venv = (Path(name, part) for part in ("python", "wheels", "venv"))
        channel = "--override-channels", "-c", "conda-forge", "--platform", "win-64"
        run("micromamba", "create", "-y", "-p", python, *channel, f"python={VERSION}")
        pip = sys.executable, "-m", "pip"
        run(*pip, "wheel", "--no-deps", "-w", wheels, HERE.parent.parent)
        wanted = [f"{next(wheels.iterdir())}[migrate]", *TOOLS, *OF_WINDOWS]
        target = "--platform", "win_amd64", "--python-version", VERSION, "--only-binary", ":all:"
        run(*pip, "download", *target, "-d", wheels, *wanted)

        wine = {"WINEPREFIX": f"{name}/wine", "WINEDEBUG": "-all"}
        wine |= {"WINEPATH": f"{python};{python}/Library/bin"}
        wine |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": f"Z:{wheels}"}
        inside = "wine", venv / "Scripts/python.exe"
        try:
            run("wine", python / "python.exe", "-m", "venv", venv, **wine)
            run(*inside, "-m", "pip", "install", f"Z:{wanted[0]}", *TOOLS, **wine)
            print(run(*inside, HERE / "commands.py", **wine), end="")
        finally:
            run("wine", "wineboot", "--end-session", "--shutdown", **wine)


if __name__ == "__main__":
    main()
