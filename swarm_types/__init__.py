"""Group methods: written in the element's class, called on any collection of its instances.

PYTEST_DONT_REWRITE: pytest would warn if this package was imported before it started.
"""

from . import _integrations  # noqa: F401
from ._chainable import Chainable
from ._collections import SwarmList, SwarmSet
from ._define import group, groupmethod, groupproperty
from ._each import each
from ._element import ElementTypeError, common_class
from ._extend import extend
from ._group_type import Group
from ._menu import menu
from ._swarm import Swarm, element_type
from ._tuple import SwarmTuple

__version__ = "0.7.0"

__all__ = [
    "Chainable",
    "ElementTypeError",
    "Group",
    "Swarm",
    "SwarmList",
    "SwarmSet",
    "SwarmTuple",
    "common_class",
    "each",
    "element_type",
    "extend",
    "group",
    "groupmethod",
    "groupproperty",
    "menu",
]

# Pickles and tracebacks name these, so they must not depend on the private layout.
for _public in (Chainable, ElementTypeError, Swarm, SwarmList, SwarmSet, SwarmTuple, group):
    _public.__module__ = __name__
del _public
