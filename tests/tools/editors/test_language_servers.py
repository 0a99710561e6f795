"""Completion and hover, asked of each checker's language server over its standard streams."""

import json
import re
import subprocess
import threading
from contextlib import contextmanager

import pytest

SERVERS = {
    "pyright": ["pyright-langserver", "--stdio"],
    "ty": ["ty", "server"],
    "pyrefly": ["pyrefly", "lsp"],
}
PYREFLY_SETTINGS = {"pyrefly": {"configPath": "pyproject.toml"}}


class Client:
    """Speaks the language server protocol about one open file."""

    def __init__(self, process, path, settings):
        self.process, self.settings, self.count = process, settings, 0
        self.text, self.uri = path.read_text(), path.as_uri()
        folder = {"uri": path.parent.as_uri(), "name": "project"}
        start = {
            "processId": None,
            "rootUri": folder["uri"],
            "workspaceFolders": [folder],
            "initializationOptions": settings,
            "capabilities": {"workspace": {"configuration": True}},
        }
        self.ask("initialize", params=start)
        self.send(method="initialized", params={})
        opened = {"uri": self.uri, "languageId": "python", "version": 1, "text": self.text}
        self.send(method="textDocument/didOpen", params={"textDocument": opened})

    def send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self):
        head = b""
        while not head.endswith(b"\r\n\r\n"):
            line = self.process.stdout.readline()
            assert line, "the server has stopped"
            head += line
        return json.loads(self.process.stdout.read(int(re.search(rb"Length: (\d+)", head)[1])))

    def ask(self, method, **fields):
        self.count += 1
        self.send(id=self.count, method=method, **fields)
        while "method" in (message := self.receive()):
            if "id" in message:  # The server asks for settings, or tells of a capability.
                settings = [self.settings for _ in (message.get("params") or {}).get("items", ())]
                self.send(id=message["id"], result=settings or None)
        assert "result" in message, message
        return message["result"]

    def at(self, attribute, method):
        """Ask `method` at the start of the name in `attribute`, such as `fishes.attack`."""
        before = self.text[: self.text.index(attribute) + attribute.index(".") + 1]
        position = {"line": before.count("\n"), "character": len(before.rpartition("\n")[2])}
        place = {"textDocument": {"uri": self.uri}, "position": position}
        return self.ask(f"textDocument/{method}", params=place)

    def errors(self):
        found = self.ask("textDocument/diagnostic", params={"textDocument": {"uri": self.uri}})
        return [item["message"] for item in found["items"] if item["severity"] == 1]

    def hover(self, attribute):
        return " ".join(self.at(attribute, "hover")["contents"]["value"].split())


@contextmanager
def connected(server, workspace, file, settings):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with workspace.start(*SERVERS[server], **pipes) as process:
        watchdog = threading.Timer(300, process.stdin.close)  # A silent server then exits.
        watchdog.start()
        try:
            client = Client(process, workspace.root / file, settings)
            yield client
            client.ask("shutdown")
            client.send(method="exit")
        finally:
            watchdog.cancel()


@pytest.fixture(scope="module")
def with_lists(new_workspace, lender):
    """The sample, with plain lists for some of its swarms."""
    made = new_workspace(with_sample=True)
    text = (made.root / "right.py").read_text()
    made.write({"lists.py": re.sub(r": (Swarm|SwarmList|Shoal)\[", ": list[", text)})
    made.write_plain_stubs_beside(lender)
    return made


@pytest.fixture(scope="module", params=[*SERVERS, *(f"{server} on lists" for server in SERVERS)])
def client(request):
    server, on_lists, _ = request.param.partition(" on lists")
    workspace = request.getfixturevalue("with_lists" if on_lists else "described")
    settings = PYREFLY_SETTINGS if request.param == "pyrefly on lists" else {}
    with connected(server, workspace, "lists.py" if on_lists else "right.py", settings) as opened:
        yield opened


@pytest.mark.parametrize("attribute", ["fishes.attack", "sprats.attack", "shoal.swim"])
def test_completion_lists_group_methods_by_their_exposed_names(client, attribute):
    found = client.at(attribute, "completion")
    labels = {item["label"] for item in (found["items"] if isinstance(found, dict) else found)}
    assert labels >= {"attack", "swim", "total", "pick", "feed"}
    assert "swim_all" not in labels


def test_hover_shows_the_signature_and_the_docstring(client):
    text = client.hover("fishes.attack")
    assert "force: int = 1" in text
    assert "loud" not in text
    assert re.search(r'Attack "together", as in C:\\+new\.', text)


def test_hover_shows_the_signature_of_the_override(client):
    assert re.search(r"loud ?: bool = False ?\) -> bool", client.hover("sprats.attack"))


def test_hover_describes_a_property(client):
    assert re.search(r"\bint\b.*Weigh the school\.", client.hover("fishes.total"))


def test_pyrefly_with_its_config_path_takes_libraries_to_share_the_copy(with_lists):
    with_lists.write({"use.py": (with_lists.root / "make.py").read_text() + "herrings.atack()\n"})
    with connected("pyrefly", with_lists, "use.py", PYREFLY_SETTINGS) as client:
        (error,) = client.errors()
    assert "atack" in error


@pytest.mark.slow
@pytest.mark.parametrize("server", SERVERS)
def test_completion_on_relationships_statements_results_and_streams(server, plain_shop):
    expected = {
        "related.total": {"total", "listed", "append"},
        "scoped.after": {"after", "later", "where"},
        "feed.model": {"model", "collected"},
        "statement.after": {"after", "later", "where"},
        "result.listed": {"listed", "size", "unique"},
        "stream.collected": {"collected", "aclose"},
    }
    found = {}
    with connected(server, plain_shop, "completed.py", PYREFLY_SETTINGS) as client:
        for attribute, names in expected.items():
            items = client.at(attribute, "completion")
            items = items["items"] if isinstance(items, dict) else items
            found[attribute] = names & {item["label"] for item in items}
    assert found == expected
