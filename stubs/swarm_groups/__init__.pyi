"""What editors know of group methods until `swarm-types stubs` shadows this file: nothing."""

from typing import Any, Generic, TypeVar, TypeVarTuple

from sqlalchemy import Select

_E_co = TypeVar("_E_co", covariant=True)
_Row = TypeVarTuple("_Row")

class GroupMethods(Generic[_E_co]):
    def __getattr__(self, name: str) -> Any: ...

# The type arguments of `Select` depend on the version of SQLAlchemy, and so are left unknown.
class SelectOf(Select, Generic[*_Row]): ...  # type: ignore[type-arg]
