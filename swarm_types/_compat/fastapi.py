"""FastAPI's encoder must refuse a view, as it has no hook that would encode one as a list.

Left alone, it would try `dict(view)`, and send `{}` for an empty view. An encoder of ours would not
be told of `exclude=`, and would send the fields that the caller meant to leave out.
"""

import sys
from importlib import import_module
from typing import Never

ENCODERS = "fastapi.encoders"


def refuse(view_class: type) -> None:
    """Enter `view_class` in the table of FastAPI's module `encoders`, once that has its table."""
    encoders = sys.modules.get(ENCODERS) or import_module(ENCODERS)
    vars(encoders).get("encoders_by_class_tuples", {})[_encode] = (view_class,)


def _encode(view: object) -> Never:
    raise TypeError(
        f"FastAPI cannot encode the view {type(view).__name__}: pass list(view) or a SwarmList, "
        "or give the endpoint a response model"
    )
