"""Group methods of a SQLAlchemy model, on its statements: `select(Order).paid()`."""

from ._select import select
from ._statements import SwarmSelect

__all__ = ["SwarmSelect", "select"]

SwarmSelect.__module__ = __name__  # Pickles must not depend on the private layout.
