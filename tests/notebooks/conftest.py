"""A real Jupyter kernel, which all the tests of a worker share."""

import os
import re
import textwrap
from typing import NamedTuple

import pytest

ORDERS = """
    from dataclasses import dataclass
    from swarm_types import Swarm, SwarmList, groupmethod, groupproperty

    @dataclass(frozen=True)
    class Order:
        cents: int

        @groupmethod
        def total(cls, orders):
            return sum(order.cents for order in orders)

        @groupproperty
        def kind(cls, orders):
            return cls.__name__

    class Refund(Order):
        @groupmethod
        def total(cls, orders):
            return -super().total(orders)

        @groupmethod
        def to_bank(cls, orders): ...

    rows = [Order(1), Order(2)]
"""


class Reply(NamedTuple):
    text: str
    """What the cell has printed, and then its value."""
    error: str
    traceback: str


class Kernel:
    def __init__(self, client, folder):
        self._client = client
        self.folder = folder

    def reply(self, cell):
        messages = []
        cell = textwrap.dedent(cell).strip()
        self._client.execute_interactive(cell, output_hook=messages.append, timeout=120)
        text = error = traceback = ""
        for content in (message["content"] for message in messages):
            text += content.get("text", "") + content.get("data", {}).get("text/plain", "")
            if "ename" in content:
                error = f"{content['ename']}: {content['evalue']}"
                traceback = re.sub(r"\x1b\[[\d;]*m", "", "\n".join(content["traceback"]))
        return Reply(text, error, traceback)

    def run(self, cell):
        reply = self.reply(cell)
        assert not reply.error, reply.traceback
        return reply.text

    def completed(self, code):
        """Return what each completion makes of `code`."""
        found = self._client.complete(code, reply=True, timeout=120)["content"]
        return sorted(code[: found["cursor_start"]] + match for match in found["matches"])

    def write(self, name, text):
        (self.folder / name).write_text(textwrap.dedent(text).lstrip(), encoding="utf-8")


@pytest.fixture(scope="session")
def started_kernel(tmp_path_factory):
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import KernelManager

    folder = tmp_path_factory.mktemp("notebook").resolve()
    # Without folders to search, the kernel is the one of this Python.
    manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    manager.start_kernel(cwd=folder, env=os.environ | {"IPYTHONDIR": str(folder / "profile")})
    client = manager.client()
    try:
        client.start_channels()
        client.wait_for_ready(timeout=120)
        yield Kernel(client, folder)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.fixture
def kernel(started_kernel):
    """The kernel, with the extension loaded and only the variables of `ORDERS`."""
    started_kernel.run("%reset -f\n%load_ext swarm_types")
    started_kernel.run(ORDERS)
    return started_kernel
