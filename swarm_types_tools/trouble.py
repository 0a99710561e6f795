"""How a command stops with a message and no traceback."""


class Trouble(Exception):
    """A command cannot go on. The message names the cause and the fix; the exit status is 2."""


class Rejected(Exception):
    """The program has errors. The message is mypy's output, and `status` mypy's exit status."""

    def __init__(self, output: str, status: int) -> None:
        super().__init__(output)
        self.status = status
