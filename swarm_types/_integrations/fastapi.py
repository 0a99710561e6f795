"""A view in what a FastAPI endpoint returns, where no annotation says that it is a swarm."""

import sys
from typing import Never

from .._dispatch import Fallback
from .._swarm import View


class _RegistersEncoder:
    """FastAPI has a table of encoders, but no protocol, and may be imported after any view is made.

    It asks if an object is a dataclass just before it reads the table, so the entry is made then.
    """

    def __get__(self, swarm: object, cls: type) -> Never:
        encoders = sys.modules.get("fastapi.encoders")
        if encoders and issubclass(cls, View):
            encode = encoders.jsonable_encoder
            encoders.ENCODERS_BY_TYPE.setdefault(cls, lambda view: encode(list(view)))
        raise AttributeError(f"{cls.__name__} is not a dataclass", name="__dataclass_fields__")


Fallback.__dataclass_fields__ = _RegistersEncoder()
