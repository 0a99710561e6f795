"""Writes text into an f-string, in a form that Python 3.11 accepts.

There a field can have no backslash, and no quote of a string around it.
"""

import re

_NEEDS_ESCAPE = "{}'\"\\\n"
_OPEN_ESCAPE = re.compile(rb"\\[0-7]{0,2}\Z")


def literal(text: str, outer_quotes: bytes) -> str:
    """Return an expression whose value is `text`, for a place inside strings with these quotes."""
    if not outer_quotes:
        return ascii(text)
    if ascii(text) == f"'{text}'" and '"' not in text:
        for quote in "'", '"':
            if quote.encode() not in outer_quotes:
                return quote + text + quote
    utf8 = text.encode()
    return f"(0x{utf8.hex() or 0}).to_bytes({len(utf8)}).decode()"


def as_string_part(text: str, preceding: bytes) -> str:
    """Return what prints `text` in an f-string of any kind, after the bytes `preceding`.

    A raw string has no escapes, and a format spec no doubled braces. But `{10:c}` works anywhere.
    """
    parts = [_as_field(char) if char in _NEEDS_ESCAPE else char for char in text]
    if _OPEN_ESCAPE.search(preceding):  # The first character would become a part of it.
        parts[0] = _as_field(text[0])
    return "".join(parts)


def _as_field(character: str) -> str:
    return f"{{{ord(character)}:c}}"
