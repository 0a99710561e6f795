"""What a group call does, from the rules of lookup alone. It uses none of the product's code.

1. The receiver's own attributes win, but not the group methods that it has as an element.
2. Otherwise take the element type: the declared one, or that which a swarm was made with.
3. Walk its MRO for the name, then bind what is found by ordinary attribute lookup.

If a name has rival definitions, the extensions that the calling module imports count, or else the
methods. `diagnostics` adds what only mypy checks.
"""

from .containers import ONE, SWARM
from .program import ARGUMENTS, WRONG_ARGUMENTS

OWN = "own attribute"


def loaded(module):
    """Return the modules that an import of `module` runs, in order."""
    above = [each for imported in module.imports for each in loaded(imported)]
    return list(dict.fromkeys([*above, module]))


def extensions_in(modules):
    return [each for module in modules for each in module.extensions]


def shared_classes(union):
    """Return the most specific classes that the members of `union` share."""
    shared = [cls for cls in union[0].mro if all(cls in member.mro for member in union)]
    return [cls for cls in shared if not any(cls in other.mro[1:] for other in shared)]


def definitions(element, name, extensions):
    return [
        found
        for cls in element.mro
        for found in (*cls.methods.values(), *extensions)
        if found.owner is cls and found.name == name
    ]


def methods(element, attribute):
    return [cls.methods[attribute] for cls in element.mro if attribute in cls.methods]


def bind(element, found):
    return found if found.is_extension else methods(element, found.attribute)[0]


def family(definition):
    while definition.overrides:
        definition = definition.overrides
    return definition if definition.is_extension else definition.attribute


def clash(one, other):
    """Tell if no element type can have both definitions."""
    if one is other or one.name is None or one.name != other.name:
        return False
    is_related = family(one) == family(other) and one.owner is not other.owner
    return not (is_related and one.is_property == other.is_property)


def has_clash(found):
    return any(clash(one, other) for one in found for other in found)


def is_faulty(new, known):
    """Tell if `new` conflicts with one of the definitions `known` that its class has."""
    above = [old for old in known if old.owner in new.owner.mro]
    overridden = [] if new.is_extension else methods(new.owner, new.attribute)
    is_renamed = new.name and any(old.name not in (None, new.name) for old in overridden)
    return is_renamed or any(clash(old, new) for old in above)


def visible_extensions(module):
    return extensions_in([*module.imports, module])


def import_fails(module):
    """An extension meets only the definitions of its own module as it is defined."""
    run = [(each, source) for source in loaded(module) for each in source.definitions]
    for index, (new, home) in enumerate(run):
        known = [
            old
            for old, source in run[:index]
            if source is home
            or not (old.is_extension or new.is_extension)
            or (family(old) is family(new) and old.is_property != new.is_property)
        ]
        if is_faulty(new, known):
            return True
    return False


def in_scope(found, module):
    """Return those of the definitions `found` that count for a call in `module`."""
    visible = [each for each in found if each in visible_extensions(module)]
    families = {family(each) for each in visible or found if visible or not each.is_extension}
    if not families and len({family(each) for each in found}) == 1:
        families = {family(found[0])}
    related = [each for each in found if family(each) in families]
    twins = [
        each
        for each in related
        if each.is_extension and [other.owner for other in related].count(each.owner) > 1
    ]
    return [each for each in related if each in visible or each not in twins]


def run(call, module, compiled_for=None):
    """Return what the call does, or `None` where the rules leave that open."""
    value, name = call.value, call.name
    if import_fails(module):
        return "TypeError"
    if value.container is ONE or call.arguments in WRONG_ARGUMENTS:
        return None
    if value.container.lacks_room:
        return "ElementTypeError"
    if value.container.is_element and not (value.container.is_swarm or compiled_for):
        return None  # Until it is compiled, this calls the classmethod without a collection.
    classes = shared_classes(value.element) if value.container.is_swarm else [compiled_for]
    element = classes[0] if classes else None
    found = definitions(element, name, extensions_in(loaded(module))) if element else []
    if len(classes) > 1 or value.mistake not in (None, "narrow"):
        is_needed = found and not value.container.has(name)
        return "ElementTypeError" if value.container is SWARM or is_needed else None
    if value.container.has(name):
        return OWN
    found = in_scope(found, module)
    if not found:
        return "AttributeError"
    if has_clash(found):
        return "TypeError"
    trail = [bind(element, found[0])]
    if trail[0].signature < ARGUMENTS.get(call.arguments, 0):
        return "TypeError"
    while (last := trail[-1]).calls_super:
        trail.append(last.overrides or methods(element, last.attribute)[len(trail)])
    cls = "" if last.is_extension else f", cls={element.name}"
    times = 0 if found[0].is_property else 1
    return f"{' > '.join(each.label for each in trail)}{cls}, times={times}"
