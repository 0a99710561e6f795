"""`Field(fail_fast=True)` on a swarm, whose schema is a function around that of a list.

pydantic has no hook for this. It looks up the kind of a schema in a private table. If that kind
takes the constraint, pydantic sets the constraint as a key in a copy of the schema. If a later
pydantic drops the table, it will refuse `fail_fast` on a swarm, as it does on any other class.
"""

import sys
from collections.abc import Callable
from typing import Any, Self


class SwarmSchema(dict[str, Any]):
    """The schema that `make` returns, given the constraints on the list inside it."""

    def __init__(self, make: Callable[[dict[str, Any]], dict[str, Any]]) -> None:
        super().__init__(make({}), type=_OUR_KIND)
        self._make = make
        module = sys.modules.get("pydantic._internal._known_annotated_metadata")
        table = getattr(module, "CONSTRAINTS_TO_ALLOWED_SCHEMAS", {})
        table.get("fail_fast", set()).add(_ENTRY)

    def copy(self) -> Self:
        new = dict.__new__(type(self))
        new.update(self)
        new._make = self._make
        return new

    def __setitem__(self, key: str, value: Any) -> None:
        if key == "fail_fast":
            key, value = "schema", self._make({key: value})["schema"]
        super().__setitem__(key, value)


class _OurKind(str): ...


class _Entry:
    """An entry for pydantic's table that matches our schemas, and no other "function-after" one."""

    def __hash__(self) -> int:
        return hash(_OUR_KIND)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _OurKind | _Entry)


_OUR_KIND, _ENTRY = _OurKind("function-after"), _Entry()
