"""What `swarm_types.start` calls. Every start of Python 3.15 or later imports this file."""

import os


def join_program() -> None:
    """Compile as the parent process does, if that is a compiled program."""
    if os.environ.get("SWARM_TYPES_RUN"):
        from .compiler import program

        program.join()
