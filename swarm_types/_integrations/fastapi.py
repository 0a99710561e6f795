"""Let FastAPI encode a view that an endpoint returns, even if no annotation names a swarm."""

import sys
from typing import Never

from .._dispatch import Fallback
from .._swarm import View


class _RegistersEncoder:
    """Adds the class of a view to FastAPI's table of encoders, just before that is read.

    FastAPI has no protocol for encoding, and may be imported after the view is made. But it asks if
    an object is a dataclass just before it reads the table, so the entry is made then.
    """

    def __get__(self, swarm: object, cls: type) -> Never:
        encoders = sys.modules.get("fastapi.encoders")
        if encoders and issubclass(cls, View):
            encode = encoders.jsonable_encoder
            encoders.ENCODERS_BY_TYPE.setdefault(cls, lambda view: encode(list(view)))
        raise AttributeError(f"{cls.__name__} is not a dataclass", name="__dataclass_fields__")


Fallback.__dataclass_fields__ = _RegistersEncoder()
