"""Edits of a TOML file.

tomlkit edits one statement at a time, and new statements are placed here. Given the whole file, it
would put a new key below the comment that heads the next table, and a new table among dotted keys.
"""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile
from typing import Any, NamedTuple

import tomlkit

from .settings import Keys, Settings, dotted
from .text import indent_of, lines_of

_KEY = re.compile(r"""(?:"(?:\\.|[^"\\])*"|'[^']*'|[^="'])+""")


class _Statement(NamedTuple):
    """A table's header, or a key with its value."""

    start: int
    end: int
    table: Keys
    key: Keys
    """Empty for a header."""


class Toml(Settings):
    def _parse(self, text: str) -> Any:
        try:
            return tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            raise self.refusal(error) from None

    def put(self, keys: Keys, value: Any) -> None:
        if self.get(*keys) == value:
            return
        if not self._holder(keys):
            self._add_statement(keys, value)
            return
        while self.get(*keys[:-1]) is None:
            keys, value = keys[:-1], {keys[-1]: value}
        with self._changing(keys) as table:
            table[keys[-1]] = self._item(value)

    def append(self, keys: Keys, item: Any) -> None:
        with self._changing(keys) as table:
            table[keys[-1]].append(self._item(item))

    def append_table(self, keys: Keys, values: dict[str, Any]) -> None:
        if self._holder(keys):
            self.add(keys, values)
        else:
            self._add_table(keys, f"[[{dotted(keys)}]]", values)

    def replace(self, keys: Keys, old: str, new: str) -> None:
        self.put((*keys, self.get(*keys).index(old)), new)

    def remove(self, keys: Keys, item: str) -> None:
        """Take `item` out of its list. A list that is left empty goes too."""
        items, holder = self.get(*keys), self._holder(keys)
        if holder and items == [item] and holder.table + holder.key == keys:
            self.text = self.text[: holder.start] + self.text[holder.end :]
            return
        with self._changing(keys) as table:
            del table[keys[-1]][items.index(item)]

    def put_first(self, keys: Keys, item: str) -> None:
        """Have `item` be the first of its list."""
        self.add(keys, item)
        items, holder = self.get(*keys), self._holder(keys)
        assert holder
        place, source = items.index(item), self.text[holder.start : holder.end]
        own_line = rf"""(?m)^[ \t]*["']{re.escape(item)}["'],?"""
        alone = re.search(rf"{own_line}([ \t]*(#.*)?)$", source)
        if not (place and alone):
            # The values change places, so that the layout stays.
            for index, value in enumerate([item, *items[:place]]):
                self.put((*keys, index), value)
            return
        with self._changing(keys) as table:
            table[keys[-1]].remove(item)
            table[keys[-1]].insert(0, self._item(item))
        # tomlkit has dropped the comment on the item's line.
        before, rest = self.text[: holder.start], self.text[holder.start :]
        self.text = before + re.sub(f"{own_line}$", lambda own: own[0] + alone[1], rest, count=1)

    def _holder(self, keys: Keys) -> _Statement | None:
        """Return the statement whose value is the one under `keys`, or has that inside it."""
        with_values = (one for one in _statements(self.text) if one.key)
        return next((one for one in with_values if _begins(keys, one.table + one.key)), None)

    @contextmanager
    def _changing(self, keys: Keys) -> Iterator[Any]:
        """Yield tomlkit's form of the table or the list that has the last of `keys`."""
        holder = self._holder(keys)
        if not holder:
            raise self.refusal(f"{dotted(keys)} is a table")
        document = tomlkit.parse(self.text[holder.start : holder.end])
        container: Any = document
        for key in keys[len(holder.table) : -1]:
            container = container[key]
        yield container
        self.text = self.text[: holder.start] + document.as_string() + self.text[holder.end :]

    def _add_statement(self, keys: Keys, value: Any) -> None:
        parent = keys[:-1]
        # Dotted keys may have begun the table, which can then have no header.
        neighbours = [
            one
            for one in _statements(self.text)
            if one.table == parent or (one.key[1:] and _begins(parent, one.table + one.key[:1]))
        ]
        if neighbours:
            last = max(neighbours, key=lambda one: (len(one.table), one.start))
            line = self._line(keys[len(last.table) :], value)
            self._insert(last.end, indent_of(self.text[last.start :]) + line)
        elif parent:
            self._add_table(parent, f"[{dotted(parent)}]", {str(keys[-1]): value})
        else:
            self._add_first_statement(self._line(keys, value))

    def _add_first_statement(self, line: str) -> None:
        """Add `line` above the first table and the comment that heads it."""
        first = next(_statements(self.text), None)
        if first:
            above = re.sub(r"(?m)(^#(?!:schema).*\n)+\Z", "", self.text[: first.start])
            self._insert(len(above), f"{line}\n")
        else:
            self.text += line

    def _add_table(self, keys: Keys, header: str, values: dict[str, Any]) -> None:
        """Add a table after its closest relatives, or else at the end."""
        ends = {_shared(keys, one.table): one.end for one in _statements(self.text)}
        closest = max(ends, default=0)
        is_related = closest > (1 if keys[0] == "tool" else 0)
        place = ends[closest] if is_related else len(self.text)
        gap = "\n" if place and not self.text[:place].endswith("\n\n") else ""
        lines = [self._line((key,), value) for key, value in values.items()]
        self._insert(place, "".join([gap, header, "\n", *lines]))

    def _insert(self, place: int, text: str) -> None:
        self.text = self.text[:place] + text + self.text[place:]

    def _line(self, keys: Keys, value: Any) -> str:
        return f"{dotted(keys)} = {self._item(value).as_string()}\n"

    def _item(self, value: Any) -> Any:
        return tomlkit.value(self._source(value))

    def _source(self, value: Any) -> str:
        """Return `value` on one line, with the quotes that the file prefers."""
        if isinstance(value, list):
            return f"[{', '.join(map(self._source, value))}]"
        if isinstance(value, dict):
            pairs = (f"{key} = {self._source(inner)}" for key, inner in value.items())
            return f"{{ {', '.join(pairs)} }}"
        quotes = Counter(re.findall(r"""(?m)^[^#"'\n]*(["'])""", self.text))
        if isinstance(value, str) and "'" not in value and quotes["'"] > quotes['"']:
            return tomlkit.string(value, literal=True).as_string()
        return str(tomlkit.item(value).as_string())


def _statements(text: str) -> Iterator[_Statement]:
    """A statement ends with the first line at which it can be parsed."""
    table: Keys = ()
    counts: Counter[Keys] = Counter()
    start = end = 0
    for line in lines_of(text):
        end += len(line)
        source = text[start:end].lstrip()
        try:
            parsed = tomllib.loads(source)
        except tomllib.TOMLDecodeError:
            continue
        if source.startswith("["):
            table = _keys_in(parsed)
            if source.startswith("[["):
                counts[table] += 1
                table = (*table, counts[table] - 1)
            yield _Statement(start, end, table, ())
        elif key := parsed and _KEY.match(source):
            yield _Statement(start, end, table, _keys_in(tomllib.loads(f"{key[0]} = 0")))
        start = end


def _keys_in(nested: object) -> Keys:
    if not (isinstance(nested, dict) and nested):
        return ()
    ((key, inner),) = nested.items()
    return key, *_keys_in(inner)


def _begins(keys: Keys, beginning: Keys) -> bool:
    return keys[: len(beginning)] == beginning


def _shared(keys: Keys, other: Keys) -> int:
    pairs = zip(keys, other, strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
