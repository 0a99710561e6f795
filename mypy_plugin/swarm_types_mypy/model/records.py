"""What the plugin knows of each module, kept where mypy caches it and the daemon compares it."""

import json
from typing import NamedTuple

from mypy import nodes, types

from .. import fullnames
from ..internals.symbols import add_hidden_variable

# A module's record is stored as JSON, in the `Literal` type of a hidden variable with this name.
# mypy's metadata would not do, as the daemon does not notice when that changes.
SYMBOL = "swarm-types"

CLASSMETHOD_MARKS = fullnames.GROUP_METHOD, fullnames.GROUP_PROPERTY
"""The marks that make a classmethod themselves. They take no options."""
MARKS = *CLASSMETHOD_MARKS, fullnames.GROUP
"""The decorators that mark a method as a group method."""
NONE = "None"
"""What stands for `None` among the full names of a union's members."""


class Definition(NamedTuple):
    """One group method or extension."""

    name: str
    """The name by which it is called on a collection."""
    attribute: str
    """The name after `def`, which differs if the decorator has `name=`."""
    is_property: bool
    owner: str
    """The full name of the class that has the group method, or `object` if it has a `shape`."""
    module: str
    """The module that holds the definition."""
    decorator: str
    """The full name of its mark, or of `extend`."""
    overrides: str | None = None
    """The full name of the extension that this one overrides."""
    shape: tuple[str, ...] = ()
    """For a structural extension, the full names of its protocol, TypedDict or union's members."""

    @property
    def is_extension(self) -> bool:
        return self.decorator == fullnames.EXTEND

    @property
    def takes_options(self) -> bool:
        """Whether its decorator takes `name=` and `property=`, so that a message may name them."""
        return self.decorator not in CLASSMETHOD_MARKS

    @property
    def fullname(self) -> str:
        return f"{self.module if self.is_extension else self.owner}.{self.attribute}"

    @property
    def label(self) -> str:
        return self.fullname if self.is_extension else f"{short(self.owner)}.{self.attribute}"

    @property
    def shape_label(self) -> str:
        return " | ".join(map(short, self.shape))


def short(fullname: str) -> str:
    """Return a name as users write it: mypy adds a line number to that of a local class."""
    return fullname.rpartition(".")[2].partition("@")[0]


class Record(NamedTuple):
    definitions: list[Definition]
    swarms: list[str]
    """The module's subclasses of `Swarm`."""
    dropping_of: list[str]
    """The swarm classes whose constructor takes `of=` and does not pass it on."""
    quoted: list[str]
    """The aliases and classes whose element type is in quotes, as in `SwarmList["Fish"]`."""
    strings: list[str]
    """The aliases that are strings at run time, as in `Name: TypeAlias = "Fish"`."""
    chainables: list[str]
    """The module's subclasses of `Chainable`."""
    overloaded: list[str]
    """The group methods that are overloaded in one of the module's classes, as written."""
    queryset_only: dict[str, bool]
    """The value of each `function.queryset_only = ...`, by the function's full name."""


def empty() -> Record:
    return Record([], [], [], [], [], [], [], {})


def read(tree: nodes.MypyFile) -> Record | None:
    symbol = tree.names.get(SYMBOL)
    literal = types.get_proper_type(symbol.type) if symbol else None
    if not isinstance(literal, types.LiteralType):
        return None
    definitions, *rest = json.loads(str(literal.value))
    return Record([_definition(Definition(*fields)) for fields in definitions], *rest)


def _definition(loaded: Definition) -> Definition:
    return loaded._replace(shape=tuple(loaded.shape))  # JSON has made it a list.


def write(tree: nodes.MypyFile, record: Record, text: types.Instance) -> None:
    """Store `record` in `tree`. `text` is the type `str`."""
    tree.names.pop(SYMBOL, None)
    if any(record):
        add_hidden_variable(tree, SYMBOL, types.LiteralType(json.dumps(record), text))
