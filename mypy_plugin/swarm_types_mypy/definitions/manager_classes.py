"""Tells mypy the model and the query sets of a manager of swarms, where django-stubs loses them.

They are the two type arguments of `Manager`. A many-to-many manager passes on only the model, and a
library's manager may pass on neither. So a class that django-stubs has made for a relation gets
`Manager[Model, Rows[Model]]` as its first base. Any other class may serve several models: it gets
a generic *twin* with that base, which becomes the type of the models' attributes.
"""

from collections.abc import Iterator

from mypy import nodes, types
from mypy.expandtype import expand_type_by_instance
from mypy.maptype import map_instance_to_supertype
from mypy.typevars import fill_typevars, fill_typevars_with_any

from swarm_types._compat.django import QUERY_SET_ATTRIBUTES

from .. import fullnames
from ..internals.subclasses import add_subclass
from ..internals.symbols import add_method
from ..model import elements, managers
from ..model.registry import Registry

_TWIN = "OfSwarms"
_RELATED_MODULE = "django.db.models.fields.related_descriptors"


def correct_managers(registry: Registry, tree: nodes.MypyFile) -> None:
    """Correct the managers that `tree` defines, or that django-stubs has added to it."""
    manager = registry.find_class(fullnames.PLAIN_MANAGER)
    for cls in list(_subclasses(registry, tree, fullnames.PLAIN_MANAGER)):
        made = _query_set_class(registry, cls)
        if not (manager and made and made.has_base(fullnames.QUERY_SET)):
            continue
        cls.metadata.setdefault(fullnames.PACKAGE, {})["query_set"] = made.fullname
        if len(manager.type_vars) == 1:
            _correct_for_older_stubs(cls, manager, made)
            continue
        generic = elements.instance_of(fill_typevars(cls))
        assert generic
        declared = map_instance_to_supertype(generic, manager)
        if _is_exact(declared):
            continue
        model, heir = declared.args[0], cls
        if not any(base.module_name == _RELATED_MODULE for base in cls.mro):
            model = manager.defn.type_vars[0]
            heir = add_subclass(tree, cls.name + _TWIN, _of_model(cls, model), model)
        rows = types.Instance(made, [model] * len(made.type_vars))
        # mypy takes type arguments from the first base that has them. The MRO stays as it is.
        heir.bases.insert(0, types.Instance(manager, [model, rows]))


def _correct_for_older_stubs(
    cls: nodes.TypeInfo, manager: nodes.TypeInfo, made: nodes.TypeInfo
) -> None:
    """Give `SwarmManager` copies of Django's methods, which return its own query sets.

    Before django-stubs 6.1.3, `Manager` has no type parameter for them.
    """
    if cls.fullname != fullnames.MANAGER:
        return
    base = types.Instance(manager, cls.defn.type_vars)
    cls.bases = [base if old.type is manager else old for old in cls.bases]
    for name in {name for owner in manager.mro for name in owner.names}:
        signatures = _inherited_signatures(cls, base, name)
        if copies := _with_query_sets(signatures, made):
            add_method(cls, name, copies)


def _inherited_signatures(
    cls: nodes.TypeInfo, base: types.Instance, name: str
) -> list[types.CallableType]:
    """Return the overloads of the method `name`, if `cls` inherits it through `base`."""
    method = cls.get_method(name)
    if method is None or method.info not in base.type.mro:
        return []
    if not isinstance(method.type, types.FunctionLike):
        return []
    owner = map_instance_to_supertype(base, method.info)
    return [expand_type_by_instance(signature, owner) for signature in method.type.items]


def _with_query_sets(
    signatures: list[types.CallableType], made: nodes.TypeInfo
) -> list[types.CallableType]:
    """Return copies of `signatures` that return `made`, if all return Django's plain query set."""
    copies = []
    for signature in signatures:
        result = elements.instance_of(signature.ret_type)
        if result is None or result.type.fullname != fullnames.PLAIN_QUERY_SET:
            return []
        copies.append(signature.copy_modified(ret_type=types.Instance(made, result.args)))
    return copies


def correct_models(registry: Registry, tree: nodes.MypyFile) -> None:
    """Correct the attributes that django-stubs has declared for the managers of swarms."""
    for model in _subclasses(registry, tree, fullnames.MODEL):
        for name, symbol in model.names.items():
            variable = symbol.node
            if not (symbol.plugin_generated and isinstance(variable, nodes.Var) and variable.type):
                continue
            manager = elements.instance_of(variable.type)
            if not (manager and _noted(manager.type) and model.self_type):
                continue
            if twin := registry.find_class(manager.type.fullname + _TWIN):
                # Related managers inherit the type of the default one, so it cannot have `Self`.
                is_default = name == "_default_manager"
                element = fill_typevars_with_any(model) if is_default else model.self_type
                variable.type = types.Instance(twin, [element])
            _declare_like_base(model, name)


def _declare_like_base(model: nodes.TypeInfo, name: str) -> None:
    """Let `name = ...` override a class variable, as the manager of a library's model may be."""
    overridden = next((base.names[name].node for base in model.mro[1:] if name in base.names), None)
    for target, _ in _assignments(model):
        if target.name == name and isinstance(target.node, nodes.Var):
            target.node.is_classvar = isinstance(overridden, nodes.Var) and overridden.is_classvar


def _subclasses(registry: Registry, tree: nodes.MypyFile, base: str) -> Iterator[nodes.TypeInfo]:
    """Yield the subclasses of `base` at the top of `tree`, if the program has query set swarms."""
    symbols = tree.names.values() if managers.are_typed(registry) else ()
    for cls in dict.fromkeys(symbol.node for symbol in symbols):
        if (
            isinstance(cls, nodes.TypeInfo)
            and cls.module_name == tree.fullname
            and cls.has_base(base)
        ):
            yield cls


def _query_set_class(registry: Registry, manager: nodes.TypeInfo) -> nodes.TypeInfo | None:
    """Return the class of query sets that `manager`, or its nearest base, names."""
    # django-polymorphic ignores Django's attribute, and reads one of its own.
    inherited = {name for base in manager.mro[1:] for name in base.names}
    attribute = next(filter(inherited.__contains__, QUERY_SET_ATTRIBUTES), QUERY_SET_ATTRIBUTES[-1])
    for base in manager.mro:
        for target, value in _assignments(base):
            named = value.node if isinstance(value, nodes.RefExpr) else None
            if target.name == attribute and isinstance(named, nodes.TypeInfo):
                return named
        # A class that comes from mypy's cache has no body.
        if name := base.metadata.get("django", {}).get("from_queryset_manager") or _noted(base):
            return registry.find_class(name)
    return None


def _noted(manager: nodes.TypeInfo) -> str | None:
    return manager.metadata.get(fullnames.PACKAGE, {}).get("query_set")


def _assignments(cls: nodes.TypeInfo) -> Iterator[tuple[nodes.NameExpr, nodes.Expression]]:
    for statement in cls.defn.defs.body:
        match statement:
            case nodes.AssignmentStmt(lvalues=[nodes.NameExpr() as target], rvalue=value):
                yield target, value


def _is_exact(manager: types.Instance) -> bool:
    """Tell if `Manager[...]` has a model, and has query sets that are swarms."""
    model, made = map(types.get_proper_type, manager.args)
    rows = elements.instance_of(made.default if isinstance(made, types.TypeVarType) else made)
    return not isinstance(model, types.AnyType) and rows is not None and elements.is_swarm(rows)


def _of_model(manager: nodes.TypeInfo, model: types.Type) -> types.Instance:
    """Return `manager` with `model` for each type parameter that stands for a model."""
    unknown = types.AnyType(types.TypeOfAny.special_form)
    bounds = [elements.instance_of(variable.upper_bound) for variable in manager.defn.type_vars]
    arguments = [model if one and one.type.has_base(fullnames.MODEL) else unknown for one in bounds]
    return types.Instance(manager, arguments)
