"""Whether a function is about the collection that it takes first, or that is just an input."""

from mypy import nodes, types

from swarm_types_mypy.model import elements

from .program import Def, Program
from .usage import Body, Use, positional


def is_subject(
    program: Program, function: nodes.FuncDef, written: Def, element: nodes.TypeInfo
) -> bool:
    assert isinstance(function.type, types.CallableType)
    first, body = int(function.is_class), Body(written)
    uses = body.uses(positional(written)[first].arg)
    is_at_home = function.info is element
    if function.info and not is_at_home and _serves_its_class(function, written, body):
        return False
    collection, *others = map(elements.instance_of, function.type.arg_types[first:])
    rivals = sum(map(_is_container, others))
    if Use.LOOPS in uses:
        return rivals < 2 or is_at_home
    # To call the methods of one of the project's collection classes is to be its client.
    if rivals or (collection and program.is_own(collection.type)):
        return False
    if Use.OPERATES in uses:
        # A look at some elements, for the sake of another object, makes them its context.
        classes = [each.type for each in others if each and program.is_own(each.type)]
        return all(cls.is_enum or cls.has_base(element.fullname) for cls in classes)
    return Use.MEASURES in uses or (Use.DELEGATES in uses and (not others or is_at_home))


def _serves_its_class(method: nodes.FuncDef, written: Def, body: Body) -> bool:
    """Tell if `method` needs the class that it stands in, or makes an instance of it."""
    if method.is_class and (body.mentions(positional(written)[0].arg) or body.mentions("super")):
        return True
    assert isinstance(method.type, types.CallableType)
    results = map(elements.instance_of, elements.members_of(method.type.ret_type))
    return any(each and each.type.has_base(method.info.fullname) for each in results)


def _is_container(instance: types.Instance | None) -> bool:
    if instance is None or instance.type.tuple_type or instance.type.typeddict_type:
        return False
    is_text = any(map(instance.type.has_base, ("builtins.str", "builtins.bytes")))
    return instance.type.has_base("typing.Iterable") and not is_text
