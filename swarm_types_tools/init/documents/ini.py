"""Edits of `mypy.ini` and `setup.cfg`. The keys of a value are its section and its option."""

import configparser
import re
from collections.abc import Iterator
from typing import Any

from .settings import Keys, Settings
from .text import indent_of, lines_of

_HEAD = re.compile(r"\s*(.*?)\s*[=:][ \t]*")


class Ini(Settings):
    def _parse(self, text: str) -> Any:
        # No section serves as the default of the others: only what stands in one can be edited.
        parser = configparser.RawConfigParser(default_section="")
        try:
            parser.read_string(text, self.name)
        except configparser.Error as error:
            raise self.refusal(" ".join(str(error).split())) from None
        return {name: dict(parser[name]) for name in parser.sections()}

    def strings(self, *keys: str | int) -> list[str]:
        value = self.string(*keys) or ""
        separator = "\n" if "\n" in value and _has_requirements(keys) else _separator(keys)
        items = map(str.strip, value.split(separator))
        return [item for item in items if item and not item.startswith("#")]

    def put(self, keys: Keys, value: Any) -> None:
        """Add an option, whose value is a list."""
        section, option = keys
        if self.get(section) is None:
            gap = "\n" if self.text and not self.text.endswith("\n\n") else ""
            self.text += f"{gap}[{section}]\n"
        lines = lines_of(self.text)
        *_, (last, last_option) = self._lines((section,))
        indent = indent_of(lines[self._numbers((section, last_option))[0]]) if last_option else ""
        if _has_requirements(keys):
            source = "".join(f"\n{indent}    {item}" for item in value)
        else:
            source = f" {', '.join(value)}"
        lines.insert(last + 1, f"{indent}{option} ={source}\n")
        self.text = "".join(lines)

    def append(self, keys: Keys, item: str) -> None:
        self._set_items(keys, [*self.strings(*keys), item])

    def replace(self, keys: Keys, old: str, new: str) -> None:
        self._set_items(keys, [new if item == old else item for item in self.strings(*keys)])

    def remove(self, keys: Keys, item: str) -> None:
        """Take `item` out of its list. A list that is left empty goes too."""
        self._set_items(keys, [other for other in self.strings(*keys) if other != item])

    def put_first(self, keys: Keys, item: str) -> None:
        """Have `item` be the first of its list."""
        self.add(keys, item)
        self._set_items(keys, [item, *(other for other in self.strings(*keys) if other != item)])

    def _set_items(self, keys: Keys, items: list[str]) -> None:
        """Write a list anew, on one line or on several, as it was. Its comments stay."""
        if items == self.strings(*keys):
            return
        lines, numbers = lines_of(self.text), self._numbers(keys)
        first, last = numbers[0], numbers[-1]
        comments = _comments(lines[first + 1 : last + 1])
        lines[first : last + 1] = _option(keys, lines[first], lines[last], items, comments)
        self.text = "".join(lines)

    def _numbers(self, keys: Keys) -> list[int]:
        return [number for number, _ in self._lines(keys)]

    def _lines(self, keys: Keys) -> Iterator[tuple[int, str]]:
        """Yield the number and the option of each line under `keys`, as configparser reads it."""
        section = option = ""
        depth = 0
        for number, line in enumerate(lines_of(self.text)):
            if _is_remark(line):
                continue
            if not option or len(indent_of(line)) <= depth:
                depth = len(indent_of(line))
                if header := configparser.RawConfigParser.SECTCRE.match(line.strip()):
                    section, option = header["header"], ""
                elif head := _HEAD.match(line):
                    option = head[1].lower()
            if (section, option)[: len(keys)] == keys:
                yield number, option


def _option(
    keys: Keys, first: str, last: str, items: list[str], comments: dict[str, list[str]]
) -> list[str]:
    """Return the lines of an option with `items`, in the style of its `first` and `last` line."""
    head = _HEAD.match(first)
    assert head
    if not items:
        return [line for lines in comments.values() for line in lines]
    end = "," if last.rstrip().endswith(",") else ""
    if first == last and not _has_requirements(keys):
        joint = "," if re.search(r",\S", first) else ", "
        gap = "" if first[head.end() :].strip() or head[0].endswith(" ") else " "
        return [f"{head[0]}{gap}{joint.join(items)}{end}\n"]
    indent = f"{indent_of(first)}    " if first == last else indent_of(last)
    joint = "" if _has_requirements(keys) else ","
    sources = [*(item + joint for item in items[:-1]), items[-1] + end]
    if not first[head.end() :].strip():
        lines = [first]
    elif first == last:
        lines = [f"{head[0].rstrip()}\n"]
    else:
        lines = [*comments.pop(items[0], ()), f"{head[0]}{sources.pop(0)}\n"]
        items = items[1:]
    for item, source in zip(items, sources, strict=True):
        lines += [*comments.pop(item, ()), f"{indent}{source}\n"]
    return lines + [line for left in comments.values() for line in left]


def _comments(lines: list[str]) -> dict[str, list[str]]:
    """Return the comments and blank lines among `lines`, by the item that follows them."""
    found: dict[str, list[str]] = {}
    above: list[str] = []
    for line in lines:
        if _is_remark(line):
            above.append(line)
        else:
            found.setdefault(line.strip().rstrip(","), []).extend(above)
            above = []
    return found


def _is_remark(line: str) -> bool:
    return not line.strip() or line.lstrip().startswith(("#", ";"))


def _has_requirements(keys: Keys) -> bool:
    """Tell a list of setuptools', with a requirement on each line, from one of mypy's."""
    return str(keys[0]).startswith("options")


def _separator(keys: Keys) -> str:
    return ";" if _has_requirements(keys) else ","
