"""What the plugin knows of each module, kept where mypy caches it and the daemon compares it."""

import json
from typing import NamedTuple

from mypy import nodes, types

from ..internals.symbols import add_hidden_variable

# A hidden variable whose type is a literal of JSON, as the daemon does not compare metadata.
SYMBOL = "swarm-types"


class Definition(NamedTuple):
    """One `@group` or `@extend`."""

    name: str
    attribute: str
    is_property: bool
    owner: str
    """The full name of the class that has the group method."""
    module: str
    """Where the definition stands."""
    is_extension: bool = False
    overrides: str | None = None
    """The full name of the extension that this one overrides."""

    @property
    def fullname(self) -> str:
        return f"{self.module if self.is_extension else self.owner}.{self.attribute}"

    @property
    def label(self) -> str:
        return self.fullname if self.is_extension else f"{short(self.owner)}.{self.attribute}"


def short(fullname: str) -> str:
    """Return a class's name as users write it: mypy adds a line number to a local class's."""
    return fullname.rpartition(".")[2].partition("@")[0]


class Record(NamedTuple):
    definitions: list[Definition]
    swarms: list[str]
    """The module's subclasses of `Swarm`."""
    slotted: list[str]
    """Those of them that a decorator gives `__slots__`."""
    with_element_slot: list[str]
    """Those of them whose `__slots__` have room for an element type."""
    dropping_of: list[str]
    """Those of them whose constructor takes `of=` and passes it nowhere."""
    quoted: list[str]
    """Its aliases and subclasses of the likes of `SwarmList["Fish"]`."""
    strings: list[str]
    """Its aliases of the likes of `"Fish"`."""
    chainables: list[str]
    """Its subclasses of `Chainable`."""
    queryset_only: dict[str, bool]
    """What it assigns to that attribute of a function, by the function's full name."""


def empty() -> Record:
    return Record([], [], [], [], [], [], [], [], {})


def read(tree: nodes.MypyFile) -> Record | None:
    symbol = tree.names.get(SYMBOL)
    literal = types.get_proper_type(symbol.type) if symbol else None
    if not isinstance(literal, types.LiteralType):
        return None
    definitions, *rest = json.loads(str(literal.value))
    return Record([Definition(*fields) for fields in definitions], *rest)


def write(tree: nodes.MypyFile, record: Record, text: types.Instance) -> None:
    """Store `record` in `tree`. `text` is the type `str`."""
    tree.names.pop(SYMBOL, None)
    if any(record):
        add_hidden_variable(tree, SYMBOL, types.LiteralType(json.dumps(record), text))
