"""beartype recognises a classmethod by the name and the module of its exact type."""


def classmethod_class(bases: tuple[type, ...], body: dict[str, object]) -> type:
    """Return a subclass of `classmethod` whose methods beartype checks."""
    return type("classmethod", bases, body | {"__module__": "builtins"})
