"""Group methods of a SQLAlchemy model, on its statements and its relationships."""

from ._assignable import RelatedList, RelatedSet
from ._select import select
from ._statements import SwarmSelect

__all__ = ["RelatedList", "RelatedSet", "SwarmSelect", "select"]

SwarmSelect.__module__ = __name__  # Pickles must not depend on the private layout.
