"""What a group call does, from the rules of lookup alone. It uses none of the product's code.

1. The receiver's own attributes win, but not the group methods that it has as an element.
2. Otherwise take the element type: the declared one, or that which a swarm was made with.
3. Walk its MRO for the name, then bind what is found by ordinary attribute lookup.

If a name has rival definitions, the extensions that the calling module holds count, or else the
methods. If it holds only their package, all of them count. A call of an abstract method raises.
`diagnostics` adds what only mypy checks.
"""

from .containers import ONE, SWARM
from .program import ARGUMENTS, WRONG_ARGUMENTS

OWN = "own attribute"


def loaded(module):
    """Return the modules that an import of `module` runs, in order."""
    above = [each for imported in module.imports + module.by_constant for each in loaded(imported)]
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


def held_extensions(module):
    return extensions_in([each for each in module.imports if each not in module.by_package])


def root(definition):
    return root(definition.overrides) if definition.overrides else definition


def wins_over(extension, method):
    """Tell if a held extension runs in place of a method, as one's class inherits the other's."""
    one, other = root(extension).owner, method.owner
    return one in other.mro or other in one.mro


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
    held = [each for each in found if each in held_extensions(module)]
    nearby = [each for each in found if each.is_extension and module.by_package]
    methods = [each for each in found if not each.is_extension]
    if held:
        counted = held + [each for each in methods if not wins_over(held[0], each)]
    else:
        counted = methods + nearby
    families = {family(each) for each in counted}
    if not families and len({family(each) for each in found}) == 1:
        families = {family(found[0])}
    related = [each for each in found if family(each) in families]
    if len(families) > 1:
        return related

    def counts(extension):
        """Of several overrides for one class, the held ones count, or else the nearby ones."""
        twins = [each for each in related if each.owner is extension.owner]
        chosen = [each for each in twins if each in held] or [each for each in twins if nearby]
        return len(twins) == 1 or extension in chosen

    kept = [each for each in related if not each.is_extension or counts(each)]
    # Twins clash only if they are the nearest definitions.
    return [each for each in kept if each.owner is kept[0].owner or not each.is_extension]


def run(call, module, compiled_for=None):
    """Return what the call does, or `None` where the rules leave that open."""
    value, name = call.value, call.name
    if import_fails(module):
        return "TypeError"
    if value.container is ONE or call.arguments in WRONG_ARGUMENTS:
        return None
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
    return run_found(element, in_scope(found, module), call.arguments)


def run_found(element, found, arguments):
    """Return what a call does, given the definitions `found` that count for its `element`."""
    if not found:
        return "AttributeError"
    if has_clash(found):
        return "TypeError"
    trail = [bind(element, found[0])]
    if trail[0].is_abstract or trail[0].signature < ARGUMENTS.get(arguments, 0):
        return "TypeError"
    while (last := trail[-1]).calls_super:
        trail.append(last.overrides or methods(element, last.attribute)[len(trail)])
    cls = "" if last.is_extension else f", cls={element.name}"
    times = 0 if found[0].is_property else 1
    return f"{' > '.join(each.label for each in trail)}{cls}, times={times}"
