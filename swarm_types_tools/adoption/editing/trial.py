"""One run of mypy on edited texts. A JSON file holds the request, and then the errors."""

import json
import os
import sys
from pathlib import Path

from swarm_types_mypy.plugin import SwarmPlugin

from ...trouble import Rejected
from ..program.loading import CACHE, open_project


def errors(paths: list[str], by_path: dict[str, str], scratch: str) -> list[str]:
    project = open_project(paths, scratch)
    project.options.pretty, project.options.many_errors_threshold = False, -1
    found = {source: by_path.get(os.path.normpath(source.path or "")) for source in project.sources}
    texts = {source: text for source, text in found.items() if text is not None}
    try:
        result = project.check(SwarmPlugin(project.options), cache=CACHE, texts=texts)
    except Rejected as rejected:
        return str(rejected).splitlines()[:1]
    return [
        f"{message.path or path}: {message.text}  [{message.code}]"
        for path, messages in result.messages()
        for message in messages
        if message.is_error
    ]


if __name__ == "__main__":
    file = Path(sys.argv[1])
    paths, by_path = json.loads(file.read_text("ascii"))
    file.write_text(json.dumps(errors(paths, by_path, str(file.parent))), "ascii")
