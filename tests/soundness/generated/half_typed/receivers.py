"""What half-typed code is passed, beside the containers and classes of typed code."""

from ..containers import ABSTRACT_SET, COLLECTION, ITERABLE, ITERATOR, KEYS, SWARM, Container
from ..program import Class

ONLY_ITERABLE = Container("OnlyIterable", (ITERABLE,), ("OnlyIterable(items)",))
SIZED_ITERATOR = Container("SizedIterator", (ITERATOR, COLLECTION), ("SizedIterator(items)",))

# In each text below, NAME is the name that the call uses.
FAKES = {
    Class("object", []): "object()",
    Class("None", []): "None",
    Class("Lookalike", []): 'having("NAME", classmethod(own))()',
}
"""Elements without any group method."""

WITH_THE_ATTRIBUTE = [
    'having("NAME", property(raising(AttributeError)), list)(items)',
    'SimpleNamespace(NAME="own")',
    "SimpleNamespace(NAME=own)",
    'having("NAME", own)()',
    'having("NAME", own)',
    'having("NAME", property(raising(ValueError)))()',
    'having("NAME", raising(AttributeError))()',
    'having("__getattr__", own)()',
    'having("__getattr__", own, list)(items)',
    'having("NAME", None, list)(items)',
    "Rows(items, NAME=own)",
    'Rows(items, NAME="own")',
    'having("NAME", raising(AttributeError), list)(items)',
]
OTHER_OBJECTS = [
    "None",
    "0",
    "object()",
    "object",
    "sys",
    'having("NAME", property(raising(AttributeError)))()',
    'having("__getattr__", raising(AttributeError))()',
    '""',
    'b""',
    '"text"',
    "[*items, None][0]",
    "type([*items, None][0])",
]
"""None of these is a collection."""


def is_iterator(container):
    return ITERATOR in container.supertypes


def is_looked_into(container):
    return COLLECTION in container.supertypes and not is_iterator(container)


def is_unordered(container):
    is_set = ABSTRACT_SET in container.supertypes and container is not KEYS
    return is_set or container is SWARM  # A view may be one of a set.
