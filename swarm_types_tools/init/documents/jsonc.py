"""Edits of the top level of `pyrightconfig.json`, which may have comments and trailing commas."""

import json
import re
from typing import Any

from .settings import Keys, Settings
from .text import indent_of

_STRING = r'"(?:\\.|[^"\\])*"'
_COMMENT = re.compile(rf"{_STRING}|(//[^\n]*|/\*.*?\*/)", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*[\]}}])")
_MEMBER = re.compile(rf"\s*[{{,]\s*({_STRING})\s*:\s*")


class Jsonc(Settings):
    def _parse(self, text: str) -> Any:
        try:
            data = json.loads(_as_json(text) if text.strip() else "{}")
        except json.JSONDecodeError as error:
            raise self.refusal(error) from None
        if not isinstance(data, dict):
            raise self.refusal("it holds no object")
        return data

    def put(self, keys: Keys, value: Any) -> None:
        """Add a member."""
        if self.get(*keys) != value:
            self.text = self.text if self.text.strip() else "{\n}\n"
            end = _as_json(self.text).rindex("}")
            self._add_before(end, f"{json.dumps(keys[0])}: {json.dumps(value)}")

    def append(self, keys: Keys, item: str) -> None:
        plain, ends, end = _as_json(self.text), {}, 0
        while member := _MEMBER.match(plain, end):
            _, end = json.JSONDecoder().raw_decode(plain, member.end())
            ends[json.loads(member[1])] = end
        self._add_before(ends[keys[0]] - 1, json.dumps(item))

    def _add_before(self, bracket: int, source: str) -> None:
        """Add `source` as the last entry of the object or the list that `bracket` closes."""
        before, after = self.text[:bracket], self.text[bracket:]
        code = _blanked(_COMMENT, before).rstrip()
        is_empty, has_comma = code.endswith(("{", "[")), code.endswith(",")
        content = before.rstrip()
        if "\n" in before[len(content) :]:
            indent = indent_of(code.rpartition("\n")[2]) + ("    " if is_empty else "")
            gap = f"\n{indent}"
        else:
            gap = "" if is_empty else " "
        comma = "" if is_empty or has_comma else ","
        entry = gap + source + ("," if has_comma else "")
        parts = content[: len(code)], comma, content[len(code) :], entry, before[len(content) :]
        self.text = "".join(parts) + after


def _as_json(text: str) -> str:
    """Return strict JSON, in which everything has kept its place."""
    return _blanked(_TRAILING_COMMA, _blanked(_COMMENT, text))


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: re.sub(".", " ", found[0]) if found[1] else found[0], text)
