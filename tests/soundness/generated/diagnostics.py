"""What mypy should say of a program, by the model's lookup."""

from dataclasses import dataclass, field, replace
from itertools import permutations

from . import model
from .containers import ONE, PLAIN, SWARM_LIST, SWARM_SET, SWARMS
from .model import visible_extensions
from .program import ARGUMENTS, WRONG_ARGUMENTS


def abstract_attributes(cls):
    attributes = {attribute for base in cls.mro for attribute in base.methods}
    return {each for each in attributes if model.methods(cls, each)[0].is_abstract}


def is_group_method(cls, attribute):
    return any(each.name for each in model.methods(cls, attribute))


def _meet(one, other):
    """Tell if two definitions clash in the class of one of them."""
    is_in_line = one.owner in other.owner.mro or other.owner in one.owner.mro
    return is_in_line and model.clash(one, other)


def rejected_definitions(module):
    """Return the faulty definitions of `module`: the lower of a pair, or else the second."""
    own = module.definitions
    imported = [each for source in module.imports for each in source.definitions]
    return [
        new
        for index, new in enumerate(own)
        if model.is_faulty(new, own[:index] + [old for old in own if old.owner is not new.owner])
        or any(_meet(old, new) for old in imported)
    ]


def is_hidden(definition):
    """Tell if a container that `definition` takes has an attribute of its name."""
    fitting = [kind for kind in (SWARM_LIST, SWARM_SET) if definition.takes in kind.supertypes]
    return bool(definition.name) and any(
        container.has(definition.name) for container in (*fitting, definition.takes)
    )


def clashing_imports(module):
    """Return the pairs of modules that `module` imports and whose definitions clash."""
    return [
        (one, other)
        for one, other in permutations(module.imports, 2)
        if any(_meet(a, b) for a in one.extensions for b in other.definitions)
    ]


def has_sound_imports(module):
    return not (model.import_fails(module) or clashing_imports(module))


def inherits_clash(cls, module, name=None):
    known = [each for base in cls.mro for each in base.methods.values()]
    known += [each for each in visible_extensions(module) if each.owner in cls.mro]
    return model.has_clash([each for each in known if name in (None, each.name)])


def rejects_construction(call):
    return any(map(is_unmade, call.made))


def is_unmade(value):
    if not value.container.is_swarm:
        return False
    classes = model.shared_classes(value.element)
    is_abstract = any(
        is_group_method(cls, each) for cls in classes for each in abstract_attributes(cls)
    )
    return bool(value.mistake) or len(classes) > 1 or is_abstract


@dataclass
class Static:
    """mypy's answer for a call. Of several reasons to reject it, mypy need not give all."""

    errors: set[str] = field(default_factory=set)
    resolved: list = field(default_factory=list)
    """A definition or `OWN`, for each member of the receiver's union."""
    compiled_for: object = None
    """The element class of a call that needs compiling, and so gets the note."""


def check(call, module):
    static, name, extensions = Static(), call.name, visible_extensions(module)
    answering = []
    for declared in call.declared:
        classes = model.shared_classes(declared.element)
        has_name = any(model.definitions(cls, name, extensions) for cls in classes)
        if _is_unchecked_overload(call, declared.container):
            static.errors |= {"swarm-instance", "call-overload", "arg-type"}
        if declared.container is ONE and (has_name or model.methods(classes[0], name)):
            static.errors.add("swarm-instance")
        elif declared.container.has(name):
            static.resolved.append(model.OWN)
        elif not has_name:
            static.errors.add("union-attr" if len(call.declared) > 1 else "attr-defined")
        else:
            answering.append(declared)
    # One place in the source is compiled for one class.
    plain = [cls for each in answering if not each.container.is_swarm for cls in each.element]
    for declared in answering:
        classes = model.shared_classes(declared.element if declared.container.is_swarm else plain)
        found = model.definitions(classes[0], name, extensions) if len(classes) == 1 else []
        if found:
            _resolve(static, call, declared, classes[0], found)
            if _has_rival_below(module, classes[0], found) or _is_in_doubt(
                module, classes[0], found
            ):
                static.errors.add("swarm-definition")
        else:
            static.errors.add("swarm-element")
            if declared.container.is_element and call.declared[1:]:  # mypy checks it alone too.
                static.errors |= check(replace(call, declared=[declared]), module).errors
    return static


def _is_unchecked_overload(call, container):
    """Tell if mypy takes a group call on an element for its classmethod, and asks no plugin."""
    methods = model.methods(container.holds, call.name) if container.is_element else []
    return bool(methods) and methods[0].is_overloaded and (call.is_variable or not call.arguments)


def _argument_errors(arguments, method):
    if arguments not in WRONG_ARGUMENTS and method.signature >= ARGUMENTS.get(arguments, 0):
        return set()
    # Of two overloads, mypy may pick the likelier one and give its error.
    return {WRONG_ARGUMENTS.get(arguments, "call-arg"), *["call-overload"] * method.is_overloaded}


def _resolve(static, call, declared, element, found):
    method = model.bind(element, found[0])
    static.resolved.append(method)
    static.errors |= _argument_errors(call.arguments, method)
    if call.is_early:
        static.errors.add("swarm-element")
    if model.has_clash(found):
        static.errors.add("swarm-definition")
    if not _fits(declared, element, method) or _may_be_hidden(declared.container, call.name):
        static.errors.add("swarm-container")
    if declared.variable == "Self" and not declared.container.is_swarm:
        (static.compiled_for,) = call.value.element
    elif not declared.container.is_swarm:
        static.compiled_for = element
        if method.is_abstract:
            static.errors.add("swarm-element")


def _classes_in_sight(module):
    classes = [cls for source in module.imports for cls in source.classes]
    return classes + [call.value.element[0] for call in module.calls]


def _has_rival_below(module, element, seen):
    """Tell if `module` would not choose the definitions `seen` for a subclass of `element`."""
    is_held = any(each in model.held_extensions(module) for each in seen)
    for cls in _classes_in_sight(module):
        found = model.definitions(cls, seen[0].name, visible_extensions(module))
        counted = [
            each
            for each in found
            if each.is_extension or not (is_held and model.wins_over(seen[0], each))
        ]
        is_below = element in cls.mro[1:]
        if is_below and any(each.is_extension for each in found) and model.has_clash(counted):
            return True
    return False


def _is_in_doubt(module, element, seen):
    """Tell if `module` holds only the package of a rival of `seen`, or of two overrides."""
    held = model.held_extensions(module)
    nearby = model.extensions_in(module.siblings) if module.by_package else []
    below = [cls for cls in (element, *_classes_in_sight(module)) if element in cls.mro]
    owners = {base for cls in below for base in cls.mro}
    found = [each for each in nearby if each.name == seen[0].name and each.owner in owners]
    rivals = [each for each in found if model.family(each) != model.family(seen[0])]
    # mypy cannot tell by its name which extension an override belongs to.
    rivals = [each for each in rivals if not (each.overrides and seen[0].is_extension)]
    homes = {each: source for source in module.siblings for each in source.extensions}
    for cls in owners:
        twins = [each for each in found if each.overrides and each.owner is cls]
        if len({homes[each] for each in twins}) > 1 and not any(each in held for each in twins):
            return True
    return bool(rivals) and not any(each in held for each in seen)


def _fits(declared, element, method):
    if method.takes not in declared.container.supertypes:
        return False
    if method.takes.is_covariant:
        return True
    if declared.variable:
        # `cls` stands for the variable only if the run time knows the variable's class.
        is_known = declared.container.is_swarm or declared.variable == "Self"
        return is_known and not method.is_extension and declared.element == (element,)
    return element in declared.element and (not method.is_extension or method.owner is element)


def _may_be_hidden(container, name):
    return any(made.has(name) and container in made.supertypes for made in PLAIN + SWARMS)
