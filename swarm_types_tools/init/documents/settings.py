"""What TOML, INI and JSON files have in common: values under keys."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from .text import Text

Keys = tuple[str | int, ...]
"""The way to a value. A number is a place in a list."""
_T = TypeVar("_T")


class Settings(Text, ABC):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._parsed = lru_cache(maxsize=1)(self._parse)
        self.get()  # A file that cannot be parsed is refused at once.

    def get(self, *keys: str | int) -> Any:
        """Return the value under `keys`, or `None`."""
        value = self._parsed(self.text)
        for count, key in enumerate(keys):
            if isinstance(key, int):
                value = value[key]
            elif isinstance(value, dict):
                value = value.get(key)
            elif value is not None:
                raise self.refusal(f"{dotted(keys[:count])} is not a table")
        return value

    def table(self, *keys: str | int) -> dict[str, Any]:
        return self._of_kind(keys, dict, "a table") or {}

    def string(self, *keys: str | int) -> str | None:
        return self._of_kind(keys, str, "a string")

    def strings(self, *keys: str | int) -> list[str]:
        """Return the strings in the list under `keys`."""
        return [item for item in self._of_kind(keys, list, "a list") or () if isinstance(item, str)]

    def _of_kind(self, keys: Keys, kind: type[_T], words: str) -> _T | None:
        value = self.get(*keys)
        if value is None or isinstance(value, kind):
            return value
        raise self.refusal(f"{dotted(keys)} is not {words}")

    @abstractmethod
    def _parse(self, text: str) -> Any: ...

    @abstractmethod
    def put(self, keys: Keys, value: Any) -> None:
        """Give a setting its value."""

    @abstractmethod
    def append(self, keys: Keys, item: Any) -> None:
        """Add `item` to a list that exists."""

    def add(self, keys: Keys, item: Any) -> None:
        """Have the list under `keys` hold `item`."""
        if self.get(*keys) is None:
            self.put(keys, [item])
        elif item not in self.strings(*keys):
            self.append(keys, item)


@dataclass(frozen=True)
class Section:
    """The part of a file that holds one tool's settings."""

    file: Settings
    keys: Keys = ()

    def at(self, *keys: str) -> Keys:
        return *self.keys, *keys


def dotted(keys: Keys) -> str:
    return ".".join(key for key in keys if isinstance(key, str))
