"""A swarm as the collection of a SQLAlchemy relationship."""

from typing import Never


def detach(copy: object) -> None:
    """Cut a copied collection off from its parent row, which a change to it must not reach."""
    vars(copy).pop("_sa_adapter", None)


class RefusesSharedClass:
    """Serves as `_sa_instrumented`, which SQLAlchemy reads before it rewrites a class's methods."""

    def __get__(self, swarm: object, cls: type) -> Never:
        if swarm is not None or cls.__module__ != "swarm_types":
            raise AttributeError("_sa_instrumented")
        name = cls.__name__.partition("[")[0]
        related = "RelatedSet" if issubclass(cls, set) else "RelatedList"
        raise TypeError(
            f"SQLAlchemy changes its collection class, and other swarms share {name}: "
            f"write Mapped[{related}[<element class>]] and no collection_class, "
            f"with {related} from swarm_types.sqlalchemy"
        )
