"""The `swarm-types` command as a whole: help, missing extras, terminals and pipes."""

import contextlib
import os
import pty
import subprocess
import sys
import termios
from importlib.util import find_spec
from pathlib import Path

import pytest

import swarm_types

COMMAND = Path(sys.executable).with_name("swarm-types")
OURS = "swarm_types", "swarm_types_mypy", "swarm_types_tools"
LONG = {
    "run": ["sea.py"],
    "build": ["sea.py", "--out", "out"],
    "stubs": ["sea.py"],
    "scan": ["sea.py"],
    "migrate": ["sea.py", "--diff"],
}
EVERY = LONG | {"init": []}
SEA = """\
class Fish:
    weight = 1

    @staticmethod
    def größe(school: "list[Fish]") -> int:
        return sum(fish.weight for fish in school)
"""


def start(project, *arguments, **options):
    return subprocess.Popen([COMMAND, *arguments], cwd=project.root, env=project.env, **options)


@pytest.mark.parametrize("arguments", [["--version"], ["--help"], *([x, "--help"] for x in EVERY)])
def test_help_and_version_import_no_command_and_no_extra(project, arguments):
    done = project.python("-X", "importtime", COMMAND, *arguments)
    assert done.returncode == 0
    assert done.stdout.startswith(
        f"swarm-types {swarm_types.__version__}\n"
        if arguments == ["--version"]
        else " ".join(["usage: swarm-types", *arguments[:-1], "[-h]"])
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert not {name.partition(".")[0] for name in loaded} & {"mypy", "libcst", "pytest"}
    ours = {name.rpartition(".")[2] for name in loaded if name.startswith("swarm_types_")}
    assert ours == {"swarm_types_tools", "cli", "extras", "trouble"}


@pytest.mark.parametrize(
    ("command", "installed", "missing", "extra"),
    [
        *((each, [], "mypy", "mypy") for each in EVERY if each != "migrate"),
        ("migrate", [], "mypy", "migrate"),
        ("run", ["mypy"], "filelock", "mypy"),
        ("migrate", ["mypy"], "libcst", "migrate"),
        ("init", ["mypy", "filelock", "packaging"], "tomlkit", "mypy"),
    ],
)
def test_command_names_the_extra_that_it_lacks(
    project, tmp_path, command, installed, missing, extra
):
    for name in *OURS, "typing_extensions", *installed:
        origin = Path(find_spec(name).origin)
        target = origin.parent if origin.stem.startswith("__init__") else origin
        (tmp_path / target.name).symlink_to(target)
    project.env["PYTHONPATH"] = str(tmp_path)
    done = project.python("-S", "-m", "swarm_types_mypy.tools", command, *EVERY[command])
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == (
        f'swarm-types: error: this needs {missing}; install the extra "{extra}", '
        f'as in: pip install "path/to/swarm-types[{extra}]"\n'
    )


@contextlib.contextmanager
def at_terminal(project, *arguments, columns=80, term="xterm"):
    """Yield the command's process, with a terminal for its stderr, and what that displays."""
    project.env["TERM"] = term
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, columns))

    def displayed():
        with contextlib.suppress(OSError):  # Linux reports the end of the output as an error.
            yield from iter(lambda: os.read(screen, 4096), b"")

    with start(project, *arguments, stdout=subprocess.PIPE, stderr=terminal) as process:
        os.close(terminal)
        yield process, displayed()
    os.close(screen)


def progress_lines(displayed):
    """Return each text that took the place of the one before."""
    return [each.rpartition("\r")[2] for each in b"".join(displayed).decode().split("\x1b[K")[:-1]]


@pytest.mark.parametrize("command", LONG)
def test_progress_shows_at_a_terminal_is_erased_and_stays_out_of_a_pipe(project, command):
    project.write({"sea.py": SEA})
    with at_terminal(project, command, *LONG[command]) as (process, displayed):
        lines = progress_lines(displayed)
        assert b"\x1b" not in process.stdout.read()
    assert any(line.endswith(" sea.py") for line in lines)
    assert lines[-1] == ""
    with start(project, command, *LONG[command], stderr=subprocess.PIPE) as piped:
        assert not set(piped.stderr.read()) & set(b"\r\x1b")
    assert piped.returncode == process.returncode == (command == "scan")


@pytest.mark.parametrize(
    ("encoding", "shown"), [("utf-8", "Writing ?é魚魚"), ("ascii", "Writing ?????.p")]
)
def test_progress_fits_the_terminal_in_width_and_encoding(project, encoding, shown):
    name = "\x1bé魚魚魚.png"
    project.write({name: b""})
    project.env["PYTHONIOENCODING"] = encoding
    with at_terminal(project, "build", name, "--out", "out", columns=16) as (_, displayed):
        assert progress_lines(displayed) == [shown, ""]


def test_terminal_that_cannot_erase_gets_no_progress(project):
    project.write({"sea.png": b""})
    with at_terminal(project, "build", "sea.png", "--out=out", term="dumb") as (process, displayed):
        assert list(displayed) == []
    assert process.returncode == 0


def test_ctrl_c_stops_without_a_traceback(project):
    project.write({"sea.py": SEA, "pyproject.toml": '[tool.mypy]\nplugins = ["slow.py"]\n'})
    project.write({"slow.py": "import os, signal\nos.kill(os.getpid(), signal.SIGINT)\n"})
    done = project.swarm_types("stubs", "sea.py")
    assert (done.returncode, done.stdout, done.stderr) == (130, "", "")


@pytest.mark.parametrize("command", ["--help", "stubs", "scan", "migrate"])
def test_closed_pipe_ends_the_command_quietly(project, command):
    project.write({"sea.py": SEA})
    reader, writer = os.pipe()
    os.close(reader)
    arguments = command, *LONG.get(command, ())
    with start(project, *arguments, stdout=writer, stderr=subprocess.PIPE) as process:
        os.close(writer)
        errors = process.stderr.read()
    assert process.returncode == 141
    assert b"Error" not in errors and b"Traceback" not in errors


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_full_disk_under_the_output_is_named(project):
    with (
        Path("/dev/full").open("w") as full,
        start(project, "--version", stdout=full, stderr=subprocess.PIPE) as process,
    ):
        errors = process.stderr.read()
    assert errors == b"swarm-types: error: [Errno 28] No space left on device\n"
    assert process.returncode == 2


@pytest.mark.parametrize(("command", "status"), [("scan", 1), ("migrate", 0)])
def test_name_that_the_terminal_cannot_show_is_escaped(project, command, status):
    project.write({"sea.py": SEA})
    project.env["PYTHONIOENCODING"] = "ascii"
    done = project.swarm_types(command, "sea.py")
    assert (done.returncode, done.stderr) == (status, "")
    assert r"gr\xf6\xdfe" in done.stdout


def test_program_under_run_keeps_its_own_errors_and_encoding(project):
    main = "import sys\nprint(sys.stdout.errors)\nraise BrokenPipeError('its own')\n"
    project.write({"main.py": main})
    ours, pythons = project.swarm_types("run", "main.py"), project.python("main.py")
    assert (ours.returncode, ours.stdout) == (1, pythons.stdout)
    assert ours.stderr.endswith("\nBrokenPipeError: its own\n")
