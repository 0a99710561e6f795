"""Where a call stands, and how mypy has come by the type of its receiver."""

from . import containers

# `{}` is the call. Its value is an `Anything`, which fits each of these places.
IN_THE_FUNCTION = [
    "{}",
    "(lambda: {})()",
    "(lambda _={}: None)()",
    "[{} for _ in range(1)]",
    "{{0 for _ in range(1) if {}}}",
    "{{0: 0 for _ in {}}}",
    "list([{} for _ in range(1)] for _ in range(1))",
    "f'é{{{}}}'",
    "f'{{0:{{{}}}}}'",
    "[*{}]",
    "dict(key={})",
    "[0][: len([{}])]",
    "_ = (held := {})",
    "_ = 0 if len('') else {}",
    "_ = len('') or {}",
    "_ = 'é😀'; {}",
    "_ = [\n    0,  # a comment\n    {},\n]",
    "total = 0\ntotal += len([{}])",
    "{}.attribute = 0",
    "del {}.attribute",
    "assert {}",
    "try:\n    assert len(''), {}\nexcept AssertionError:\n    pass",
    "try:\n    pass\nfinally:\n    {}",
    "try:\n    int('')\nexcept* ValueError:\n    held = 0\n{}",
    "try:\n    raise KeyError({})\nexcept KeyError:\n    pass",
    "if len(''):\n    pass\nelif {}:\n    pass",
    "while {}:\n    break",
    "for _ in {}:\n    pass",
    "for _ in range(0):\n    pass\nelse:\n    {}",
    "with {}:\n    pass",
    "match {}:\n    case _:\n        pass",
    "match len(''):\n    case 0 if {}:\n        pass",
    "@{}\ndef decorated() -> None: ...",
    "def function(_: object = {}) -> None: ...",
]
IN_AN_INNER_SCOPE = [
    "def inner() -> object:\n    return {}\ninner()",
    "def inner() -> Iterator[object]:\n    yield {}\nlist(inner())",
    "async def inner() -> None:\n    await {}\nlist(inner().__await__())",
    "class Inner:\n    attribute = {}",
    "class Inner:\n    attribute = [0 for _ in {}]",
    "class Inner:\n    def __init__(self) -> None:\n        self.attribute = {}\nInner()",
]
"""mypy may forget there what it has narrowed."""

# Each is the parameter's type, where `{}` is the narrowed one, and the statements that narrow it.
GUARDS = [
    ("{} | None", "assert receiver is not None"),
    ("{} | None", "if receiver is None:\n    raise ValueError"),
    ("{} | int", "if isinstance(receiver, int):\n    raise ValueError"),
    ("{} | None", "match receiver:\n    case None:\n        raise ValueError"),
    ("object", "def fits(_: object) -> TypeGuard[{}]:\n    return True\nassert fits(receiver)"),
]
_DOWNCASTS = containers.LIST, containers.SET, containers.SEQUENCE, *containers.SWARMS


def downcast(declared, element):
    """Return the guard that narrows any iterable to `declared`, if `isinstance` can."""
    if declared.container not in _DOWNCASTS:
        return None
    cls = declared.container.annotation.removesuffix("[{}]")
    return f"Iterable[{element}]", f"assert isinstance(receiver, {cls})"
