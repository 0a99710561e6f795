"""Gives a subclass of a builtin swarm the types that its slices, operators and chains really have.

The methods are declared to return `Self`. On a class with a constructor and no `__rebuild__` they
return a bare swarm, so such a class gets copies of them that say so. A hook on the call would not
do, as mypy runs none when the receiver is a type variable, such as `self`.
"""

from mypy import nodes, types
from mypy.expandtype import expand_type_by_instance
from mypy.maptype import map_instance_to_supertype
from mypy.typevars import fill_typevars

from .. import fullnames
from ..internals.symbols import add_method
from ..model import elements

_CONSTRUCTORS = "__init__", "__new__"
_REBUILD = "__rebuild__"
_GENERATED_CONSTRUCTOR = {"dataclass_tag", "attrs_tag"}
"""mypy marks such a class at once, but adds its `__init__` only later."""
REBUILDING = (
    *("__getitem__", "__add__", "__mul__", "__rmul__", "__and__", "__or__", "__sub__", "__xor__"),
    *("copy", "difference", "intersection", "symmetric_difference", "union"),
    "_swarm_like",  # The methods of `Chainable` take the type of their result from this.
)


def correct_types(cls: nodes.TypeInfo) -> None:
    kind = _builtin_swarm(cls)
    if kind is None or not has_constructor(cls):
        return
    is_bare = not _has_rebuild(cls)
    for name in REBUILDING:
        owner = _inherited_from(cls, name)
        if owner is None:
            continue
        method = owner.names[name].node
        if is_bare and _is_ours(owner) and isinstance(method, nodes.FuncBase):
            assert isinstance(method.type, types.FunctionLike)
            add_method(cls, name, [_bare(one, cls, owner, kind) for one in method.type.items])
        else:
            # A base may have got a copy, which must not hide the method that runs.
            cls.names[name] = nodes.SymbolTableNode(nodes.MDEF, method, plugin_generated=True)


def has_constructor(cls: nodes.TypeInfo) -> bool:
    """Tell if `cls` may have an `__init__` or `__new__` that is neither ours nor a builtin's.

    `has_constructor` in `swarm_types._builtin` is the same rule over classes.
    """
    return cls.fallback_to_any or any(
        any(name in base.names for name in _CONSTRUCTORS)
        or not _GENERATED_CONSTRUCTOR.isdisjoint(base.metadata)
        for base in cls.mro
        if not (_is_ours(base) or base.module_name == "builtins")
    )


def dependencies(cls: nodes.TypeInfo) -> list[str]:
    """Return the names on which the corrected types of `cls` depend."""
    if not any(map(cls.has_base, fullnames.BUILTIN_SWARMS)):
        return []
    names = *_CONSTRUCTORS, _REBUILD, *REBUILDING
    return [f"{base.fullname}.{name}" for base in cls.mro[1:] for name in names]


def _is_ours(cls: nodes.TypeInfo) -> bool:
    return fullnames.is_ours(cls.module_name)


def _builtin_swarm(cls: nodes.TypeInfo) -> nodes.TypeInfo | None:
    """Return the one of `SwarmList`, `SwarmSet` and `SwarmTuple` that `cls` inherits."""
    for base in cls.mro:
        if base.fullname in fullnames.BUILTIN_SWARMS:
            return base
    return None


def _has_rebuild(cls: nodes.TypeInfo) -> bool:
    """Tell if `cls` has a user's `__rebuild__`, with which the runtime can keep the class."""
    return any(_REBUILD in base.names for base in cls.mro if not _is_ours(base))


def _inherited_from(cls: nodes.TypeInfo, name: str) -> nodes.TypeInfo | None:
    """Return the base whose method `name` runs, or `None` if `cls` has its own or has none.

    The copies that `correct_types` adds do not count, as they do not exist at run time.
    """
    for base in cls.mro:
        if name in base.names and not base.names[name].plugin_generated:
            return None if base is cls else base
    return None


def _bare(
    signature: types.CallableType, cls: nodes.TypeInfo, owner: nodes.TypeInfo, kind: nodes.TypeInfo
) -> types.CallableType:
    """Return `signature` of `owner` as a method of `cls`, with `kind[E]` in place of `Self`."""
    instance = elements.instance_of(fill_typevars(cls))
    assert instance
    signature = expand_type_by_instance(signature, map_instance_to_supertype(instance, owner))
    result = types.get_proper_type(signature.ret_type)
    is_self = isinstance(result, types.TypeVarType) and result.id.is_self()
    return signature.copy_modified(
        arg_types=[instance, *signature.arg_types[1:]],
        ret_type=map_instance_to_supertype(instance, kind) if is_self else result,
        variables=[variable for variable in signature.variables if not variable.id.is_self()],
    )
