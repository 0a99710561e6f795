"""One spelling for the type of a statement, which differs between SQLAlchemy 2.1 and 2.0.

`SelectOf[A, B]` is `Select[A, B]` in 2.1, and `Select[tuple[A, B]]` in 2.0. No annotation can ask
for the version. So the mypy plugin does, and `swarm-types stubs` does for the other checkers.
"""

from typing import TYPE_CHECKING, Final, TypeVar, TypeVarTuple

from sqlalchemy import Select

__all__ = ["SelectOf", "SelectOfAlias"]

M = TypeVar("M")
Row = TypeVarTuple("Row")

MYPY: Final = False
if MYPY:
    SelectOf = Select[*Row]  # With `TypeAlias`, pyright would prefer this to the import.
elif TYPE_CHECKING:
    from swarm_groups import SelectOf
else:
    SelectOf = Select

if TYPE_CHECKING:

    class SelectOfAlias(SelectOf[M]):
        """A statement that selects an alias of a model, and so has no scopes."""

else:
    SelectOfAlias = Select
