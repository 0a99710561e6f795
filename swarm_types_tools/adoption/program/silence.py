"""The comments `# swarm-types: ignore[code]` and `# swarm-types: ignore-file[code]`."""

import io
import re
import tokenize
from collections import defaultdict
from enum import StrEnum

from ...trouble import Trouble
from .syntax import Scope, lines

_MARK = re.compile(r"#\s*swarm[-_]types\s*:\s*(?=ignore)", re.IGNORECASE)
_COMMENT = re.compile(r"ignore(-file)?(?:\s*\[([^]]*)\]|(?![\w-]|\s*\[))")


class Code(StrEnum):
    """The kinds of finding, as users' comments and tools name them."""

    SUBCLASS = "swarm-subclass"
    WRAPPER = "swarm-wrapper"
    QUERY_SET = "swarm-query-set"
    STATIC_HELPER = "swarm-static-helper"
    FUNCTION = "swarm-function"
    PLAIN_CALL = "swarm-plain-call"


class Silence:
    def __init__(self, path: str, text: str) -> None:
        self._everywhere: set[Code] = set()
        self._by_line: dict[int, set[Code]] = defaultdict(set)
        if not _MARK.search(text):  # Most files have none, and need not be split into tokens.
            return
        for token in tokenize.generate_tokens(io.StringIO(text).readline):
            if token.type == tokenize.COMMENT:
                for comment in _MARK.split(token.string.lower())[1:]:
                    self._read(comment, path, token.start[0])

    def _read(self, comment: str, path: str, line: int) -> None:
        found = _COMMENT.match(comment)
        if found is None:
            forms = '"# swarm-types: ignore[CODE]" or "# swarm-types: ignore-file[CODE]"'
            raise Trouble(f"{path}:{line}: this comment is malformed; write {forms}")
        is_for_file, listed = found.groups()
        names = list(Code) if listed is None else [name.strip() for name in listed.split(",")]
        for name in names:
            if name not in list(Code):
                raise Trouble(f'{path}:{line}: "{name}" is not a code; use {", ".join(Code)}')
        silenced = self._everywhere if is_for_file else self._by_line[line]
        silenced.update(map(Code, names))

    def covers(self, code: Code, span: range) -> bool:
        return code in self._everywhere or any(code in self._by_line[line] for line in span)

    def covers_header(self, code: Code, node: Scope) -> bool:
        """The comment may stand on any line of the header, as a formatter moves it to the last."""
        first = node.body[0]
        body_start = lines(first).start if isinstance(first, Scope) else first.lineno
        return self.covers(code, range(lines(node).start, max(body_start, node.lineno + 1)))
