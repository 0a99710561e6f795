"""`RelatedList` and `RelatedSet`: the collection of a relationship, as a swarm of its target.

SQLAlchemy makes a collection by calling its class without a subscript. A listener then gives the
collection its element type, which it keeps if it is replaced, expires or outlives its parent.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, ForwardRef, Self, TypeVar

from sqlalchemy import event
from sqlalchemy.orm import QueryableAttribute, RelationshipProperty
from sqlalchemy.orm.collections import InstrumentedList, InstrumentedSet

from .._builtin import rebuilt
from .._classes import Alias, retype, subscript
from .._collections import MutableSwarm, SwarmList, SwarmSet

M = TypeVar("M")


class _Related(MutableSwarm[M]):
    __instrumented__: ClassVar[Any]
    """The subclass that fires SQLAlchemy's events. Pickles hold this name, so it must stay.

    The public class fires none. If it did, a user's subclass, which SQLAlchemy instruments too,
    would fire each event again through `super()`.
    """

    def __copy__(self) -> Self:
        """Leave the attributes behind: they tie a collection to its parent, or renumber rows."""
        return rebuilt(self, self)

    @classmethod
    def _swarm_constructor(cls, alias: Alias) -> Callable[..., Any]:
        made = _class_of_instances(cls)
        return super()._swarm_constructor(subscript(made, alias.__args__))

    if not TYPE_CHECKING:

        def __new__(cls, /, *args: Any, **kwargs: Any) -> Self:
            return super().__new__(_class_of_instances(cls))

        def __class_getitem__(cls, model: object) -> Alias:
            # SQLAlchemy sees through `import Line as Item` only if the name is a `ForwardRef`.
            return subscript(cls, ForwardRef(model) if isinstance(model, str) else model)

        def __init_subclass__(cls, /, **kwargs: Any) -> None:
            cls.__class_getitem__ = vars(_Related)["__class_getitem__"]
            super().__init_subclass__(**kwargs)


def _class_of_instances(cls: type) -> Any:
    return vars(cls).get("__instrumented__", cls)


class RelatedList(_Related[M], SwarmList[M]):
    """A relationship's list: `lines: Mapped[RelatedList["Line"]] = relationship()`."""


class RelatedSet(_Related[M], SwarmSet[M]):
    """A relationship's set: `tags: Mapped[RelatedSet["Tag"]] = relationship()`."""


def _instrument(public: Any, stock: type) -> None:
    """Give `public` its subclass, which has the very methods of SQLAlchemy's own collection."""
    public.__module__ = "swarm_types.sqlalchemy"
    body = {
        "__module__": public.__module__,
        "__qualname__": f"{public.__name__}.__instrumented__",
        "__doc__": public.__doc__,
        "__orig_bases__": (stock, public[M]),
    }
    public.__instrumented__ = type(public.__name__, (stock, public), body)


_instrument(RelatedList, InstrumentedList)
_instrument(RelatedSet, InstrumentedSet)


@event.listens_for(object, "attribute_instrument")
def _watch(cls: type, name: str, attribute: QueryableAttribute[Any]) -> None:
    """If a new attribute of any mapped class makes our collections, listen for each of them."""
    # `attribute.property` would configure all mappers, though some classes may be yet to come.
    relationship = getattr(attribute.comparator, "prop", None)
    if not (isinstance(relationship, RelationshipProperty) and relationship.collection_class):
        return
    specimen = relationship.collection_class()
    if isinstance(specimen, _Related) and specimen.__swarm_element__ is None:

        @event.listens_for(attribute, "init_collection")
        def set_element(parent: object, collection: object, adapter: object) -> None:
            retype(collection, relationship.mapper.class_)
