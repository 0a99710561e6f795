"""A swarm as the collection of a SQLAlchemy relationship."""

from typing import Never

from .._builtin import unshared_attributes
from .._dispatch import Fallback
from .._element import PLACEHOLDER
from .._rebuilding import is_ours


class _RefusesSharedClass:
    """SQLAlchemy reads this attribute of a collection class before it rewrites its methods."""

    def __get__(self, swarm: object, cls: type) -> Never:
        if swarm is not None or not is_ours(cls):
            raise AttributeError("_sa_instrumented")
        name = cls.__name__.partition("[")[0]
        raise TypeError(
            f"SQLAlchemy changes its collection class, and other swarms share {name}: "
            f"write class Related({name}[{PLACEHOLDER}]), "
            "and relationship(collection_class=Related)"
        )


Fallback._sa_instrumented = _RefusesSharedClass()

# This attribute links a collection to its parent row. If a copy inherited it, a change to the
# copy would change the row.
unshared_attributes.add("_sa_adapter")
