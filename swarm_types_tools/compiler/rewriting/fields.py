"""Finds the replacement fields in the text of an f-string or a t-string.

Python cannot be asked: 3.11 has no tokens inside an f-string, and no version tells where the `=` of
`{x=}` stands. The text has been parsed before, so it is known to be valid.
"""

import re
from typing import NamedTuple

_CODE = re.compile(
    rb"""
    (?P<comment> \#[^\r\n]* )
    | (?P<prefix> [\w\x80-\xff]*+ ) (?P<quote> '{3} | "{3} | ' | " )
    | [\w\x80-\xff]+ | [=!<>]= | .
    """,
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(rb"\\N\{[^}]*\}|\\[^{}]")
_RAW_ESCAPE = re.compile(rb"\\[^{}]")
_PREFIXES_WITH_FIELDS = b"f", b"fr", b"rf", b"t", b"tr", b"rt"


class Field(NamedTuple):
    start: int
    """The offset of its `{`."""
    end: int
    """The offset after its expression, and after any blanks that follow that."""
    label_end: int
    """The offset of its conversion, format spec or `}`."""
    quote: bytes
    """The quote of its string."""
    expression: str
    """The expression as Python keeps it: without comments, and with `\\n` for each line end."""
    label: str
    """What `{x = }` prints before the value, or nothing if the field has no `=`."""


def fields_between(text: bytes, start: int, end: int) -> list[Field]:
    """Return the fields of the adjacent strings from `start` to `end`, in the order of their `{`.

    That includes the fields in a format spec, but not those of a string in an expression.
    """
    scanner = _Scanner(text, start)
    found: list[Field] = []
    while scanner.offset < end:
        token = scanner.token()
        if token["quote"]:
            found += scanner.string(token)
    return found


class _Scanner:
    def __init__(self, text: bytes, offset: int) -> None:
        self._text = text
        self.offset = offset
        self._comments: list[tuple[int, int]] = []

    def token(self) -> re.Match[bytes]:
        """Read a piece of code. Of a string, that is its prefix and its opening quote."""
        token = _CODE.match(self._text, self.offset)
        assert token
        self.offset = token.end()
        if token["comment"]:
            self._comments.append(token.span())
        return token

    def string(self, opening: re.Match[bytes]) -> list[Field]:
        """Read the rest of a string."""
        prefix, quote = opening["prefix"].lower(), opening["quote"]
        has_fields = prefix in _PREFIXES_WITH_FIELDS
        escape = _ESCAPE if has_fields and b"r" not in prefix else _RAW_ESCAPE
        found: list[Field] = []
        while not self._take(quote):
            if self._take(b"{{"):
                continue
            if has_fields and self._take(b"{"):
                found += self._field(quote, escape)
            else:
                self._character(escape)
        return found

    def _field(self, quote: bytes, escape: re.Pattern[bytes]) -> list[Field]:
        """Read the rest of a field. Return it, and then the fields in its format spec."""
        start = self.offset - 1
        self._expression()
        end = self.offset
        label = ""
        if self._take(b"="):
            self._blanks()
            label = self._kept(start + 1, self.offset)
        found = [Field(start, end, self.offset, quote, self._kept(start + 1, end), label)]
        while not self._text.startswith((b":", b"}"), self.offset):
            self.token()  # The conversion.
        while not self._take(b"}"):
            if self._take(b"{"):
                found += self._field(quote, escape)
            else:
                self._character(escape)
        return found

    def _expression(self) -> None:
        depth = 0
        while True:
            token = self.token()
            if token["quote"]:
                # Python keeps the comments in the fields of an inner string.
                inner = _Scanner(self._text, self.offset)
                inner.string(token)
                self.offset = inner.offset
            elif not depth and token[0] in (b"=", b"!", b":", b"}"):
                self.offset = token.start()
                return
            elif token[0] in (b"(", b"[", b"{"):
                depth += 1
            elif token[0] in (b")", b"]", b"}"):
                depth -= 1

    def _blanks(self) -> None:
        while self._text[self.offset] in b" \t\f\r\n\\#":
            self.token()

    def _character(self, escape: re.Pattern[bytes]) -> None:
        assert self.offset < len(self._text)
        found = escape.match(self._text, self.offset)
        self.offset = found.end() if found else self.offset + 1

    def _take(self, expected: bytes) -> bool:
        is_next = self._text.startswith(expected, self.offset)
        if is_next:
            self.offset += len(expected)
        return is_next

    def _kept(self, start: int, end: int) -> str:
        pieces = []
        for comment_start, comment_end in self._comments:
            if start <= comment_start < end:
                pieces.append(self._text[start:comment_start])
                start = comment_end
        pieces.append(self._text[start:end])
        return "".join(re.sub(r"\r\n?", "\n", piece.decode()) for piece in pieces)
