"""One run of mypy on edited texts. A JSON file holds the request, and then the errors."""

import json
import sys
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import NamedTuple

from swarm_types_mypy.plugin import SwarmPlugin

from ...mypy_cache import despite_the_cache
from ...other_plugins import PluginFailed
from ...trouble import Rejected
from ..program.loading import CACHE, Request, path_of


class Error(NamedTuple):
    path: str
    line: int
    text: str
    code: str | None = None

    def __str__(self) -> str:
        code = f"  [{self.code}]" if self.code else ""
        return f"{self.path}: {self.text}{code}"


def errors(request: Request, by_path: dict[str, str]) -> list[Error]:
    project = request.open()
    project.options.pretty = False
    project.options.many_errors_threshold = -1
    edited = [source for source in project.sources if path_of(source) in by_path]
    texts = {source: by_path[path_of(source)] for source in edited}
    try:
        result = project.check(SwarmPlugin(project.options), cache=CACHE, texts=texts)
    except Rejected as rejected:
        path, _, text = str(rejected).splitlines()[0].partition(": ")
        return [Error(path, 0, text)]
    except PluginFailed as failure:
        return [Error(f'its plugin "{failure.plugin}"', 0, failure.summary)]
    return [
        Error(message.path or path, message.line, message.text, message.code)
        for path, messages in result.messages()
        for message in messages
        if message.is_error
    ]


def _import_edited_texts(by_path: dict[str, str]) -> None:
    """django-stubs imports the models, and must find the managers that mypy reads of."""
    texts = {Path(path).resolve(): text for path, text in by_path.items()}
    from_disk = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        text = texts.get(Path(loader.path).resolve())
        return from_disk(loader, name) if text is None else loader.source_to_code(text, loader.path)

    SourceFileLoader.get_code = get_code  # type: ignore[assignment, method-assign]


def main(file: Path) -> None:
    request, by_path = json.loads(file.read_text("ascii"))
    _import_edited_texts(by_path)
    found = despite_the_cache(lambda: errors(Request(*request), by_path))
    file.write_text(json.dumps(found), "ascii")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
