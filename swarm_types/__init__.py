"""Group methods: written in the element's class, called on any collection of its instances.

PYTEST_DONT_REWRITE: pytest would warn if this package was imported before it started.
"""

from . import _pydantic
from ._chainable import Chainable
from ._collections import SwarmList, SwarmSet, SwarmTuple
from ._define import extend, group, groupmethod, groupproperty
from ._each import each
from ._element_type import ElementTypeError, common_class
from ._menu import menu
from ._swarm import LazySwarm, Swarm, element_type
from ._typing import Group

__version__ = "0.12.0"

__all__ = [
    "Chainable",
    "ElementTypeError",
    "Group",
    "LazySwarm",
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
for _public in (
    Chainable,
    ElementTypeError,
    LazySwarm,
    Swarm,
    SwarmList,
    SwarmSet,
    SwarmTuple,
    group,
):
    _public.__module__ = __name__
del _public

_pydantic.add_hooks()

__restore__ = Swarm.__restore__  # YAML can name only a global of a module.


def load_ipython_extension(shell: object) -> None:
    """IPython calls this for `%load_ext swarm_types`."""
    # mypy would follow an import statement, and so read all of IPython in every user's project.
    __import__("swarm_types._notebook", fromlist=["load"]).load(shell)


def unload_ipython_extension(shell: object) -> None:
    """IPython calls this for `%unload_ext swarm_types`."""
    __import__("swarm_types._notebook", fromlist=["unload"]).unload(shell)
