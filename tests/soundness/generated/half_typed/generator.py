"""Generates a program's half-typed caller."""

from dataclasses import replace

from .. import containers, diagnostics, positions
from .. import model as typed_model
from ..containers import COLLECTION, DICT, FIXED_TUPLE, ITERABLE, ITERATOR, LIST, SEQUENCE, SET
from ..program import ARGUMENTS, Class, Declared
from . import model, receivers, settings
from .program import Absent, HalfTyped, Receiver, Site
from .rare_names import generate_rare_names

SITES = 10
RECEIVERS_PER_SITE = 3
HALF_TYPED_CALLS = SITES * RECEIVERS_PER_SITE

_DECLARED = [LIST, LIST, COLLECTION, COLLECTION, ITERABLE, ITERATOR, SEQUENCE, SET, DICT]
_PLAIN = [container for container in containers.PLAIN if container is not FIXED_TUPLE]
_PLAIN += [receivers.ONLY_ITERABLE, *[receivers.SIZED_ITERATOR] * 3]

# Left to chance, these reasons would crowd out the rest. Each is kept with this probability.
_COMMON = {
    "the receiver's own attribute": 0.1,
    "a swarm": 0.07,
    "the declared type, which fits": 0.12,
    "the declared type, not looked into": 0.08,
    "the declared type, on a fake": 0.15,
    "a wrong type, one class": 0.3,
    "a wrong type, a shared class": 0.4,
    "a wrong type, no shared method": 0.3,
    "no type, an iterator": 0.06,
    "another object": 0.1,
    "no type, one class": 0.1,
    "no type, a shared class": 0.25,
    "no type, no shared method": 0.02,
    "no type, empty, several definitions": 0.4,
}


def generate_half_typed(random, hierarchy, index, seed):
    return _Generator(random, hierarchy, index, seed).part


class _Generator:
    def __init__(self, random, hierarchy, index, seed):
        self._random = random
        self._hierarchy = hierarchy
        *relays, caller = hierarchy.importing_modules(index)
        while not diagnostics.has_sound_imports(caller):
            *relays, caller = hierarchy.importing_modules(index)
        rare = generate_rare_names(random, seed)
        caller.name = "half_typed"
        caller.imports.append(rare.imported)
        caller.classes = self._twins(caller)
        shared = [*hierarchy.class_modules, *hierarchy.extension_modules]
        self.part = HalfTyped(caller, relays, rare, shared, self._chance(0.2))
        while len(self.part.sites) < SITES:
            self._add_site(random.choice(list(settings.SETTINGS)))

    def _chance(self, probability):
        return self._random.random() < probability

    def _twins(self, caller):
        """Return classes with the bases of others, so that elements share several classes."""
        return [
            Class(f"Twin{cls.name}", cls.bases)
            for cls in self._hierarchy.classes
            if len(cls.bases) > 1 and not diagnostics.inherits_clash(cls, caller)
        ]

    def _add_site(self, setting):
        if self.part.checks_untyped_defs and setting in settings.WRONG_IF_CHECKED:
            return
        # Few tries give a declared type that has the method.
        tries = (self._site(setting) for _ in range(20))
        site = next(filter(self._is_wanted, tries), None)
        if site is None:
            return
        while len(site.receivers) < RECEIVERS_PER_SITE:
            receiver = self._receiver(site)
            ruling = model.compiled(site, receiver, self.part)
            is_wanted = self._chance(_COMMON.get(ruling.reason, 1))
            if is_wanted and not _is_left_open(site, receiver, ruling, self.part):
                site.receivers.append(receiver)
        self.part.sites.append(site)

    def _site(self, setting):
        random = self._random
        element = settings.SETTINGS[setting].element
        is_rare = self._chance(0.25 if element == "class" else 0.45)
        name = random.choice(self.part.rare.names if is_rare else self._hierarchy.names)
        declared = absent = None
        if element == "class":
            cls = random.choice(self._classes_for(name))
            if self._chance(0.3):
                cls = Class(f"Absent{len(self.part.sites)}", [cls])
                absent = self._absent(cls, name)
            declared = Declared(random.choice(_DECLARED), (cls,))
        elif element == "Any":
            declared = Declared(random.choice(_DECLARED), ())
        arguments = random.choice(["", "", "", "(1)", "(1)", "(times=1)", '("1")', *ARGUMENTS])
        position = random.choice(positions.IN_THE_FUNCTION + positions.IN_AN_INNER_SCOPE)
        if self._chance(0.08):
            position = random.choice(settings.SKIPPED_POSITIONS)
        branch = random.choice([*[None] * 12, *settings.SKIPPED, *[settings.DEAD_BY_CLASS] * 2])
        expression = random.choice(settings.EXPRESSIONS)
        return Site(setting, name, arguments, declared, absent, expression, position, branch)

    def _classes_for(self, name):
        if name in self.part.rare.names:
            return self.part.rare.imported.classes
        return self._hierarchy.classes + self.part.caller.classes

    def _absent(self, cls, name):
        condition = self._random.choice([None, None, *settings.FOR_MYPY_ALONE])
        if condition is None or self._chance(0.5):
            return Absent(condition)
        return Absent(condition, Class(cls.name, [self._random.choice(self._classes_for(name))]))

    def _is_wanted(self, site):
        declared, found = site.declared, model.candidates(site.name, self.part)
        if not found or (declared and declared.container.has(site.name)):
            return False
        # Such a call can only raise, so a few are enough.
        if site.arguments and any(each.is_property for each in found) and self._chance(0.9):
            return False
        return not (declared and declared.element) or self._has_fitting_class(site)

    def _has_fitting_class(self, site):
        """Tell if a plain run of mypy accepts the call on its declared class."""
        part, declared = self.part, site.declared
        if site.absent and diagnostics.inherits_clash(declared.element[0], part.caller):
            return False
        static = model.static(site, part)
        if site.arguments and any(each.is_property for each in static.resolved):
            return False
        if site.is_annotated or part.checks_untyped_defs:
            return not static.errors
        # The compiler finds these errors, and must go on.
        is_nameless = static.errors == {"attr-defined"}
        is_misused = static.errors <= {"arg-type", "call-arg", "call-overload"}
        return is_misused or (is_nameless and self._chance(0.15))

    def _receiver(self, site):
        random = self._random
        if self._chance(0.2):
            recipes = receivers.WITH_THE_ATTRIBUTE + receivers.OTHER_OBJECTS
            return Receiver(random.choice(recipes), self._items(site))
        users = self._hierarchy.container_module.containers
        kinds = [_PLAIN, containers.SWARMS, users]
        container = random.choice(random.choices(kinds, [75, 5, 20])[0])
        element = container.holds or random.choice(self._classes_for(site.name))
        recipe = random.choice(container.recipes).format(element.annotation)
        if not container.is_swarm:
            return Receiver(recipe, self._items(site), container)
        items = tuple(cls for cls in self._items(site) if element in cls.mro)
        return Receiver(recipe, items, container, element)

    def _items(self, site):
        random = self._random
        classes = self._classes_for(site.name)
        if site.absent and site.absent.replacement:
            classes = [*classes, site.absent.replacement]
        classes = [cls for cls in classes if not diagnostics.abstract_attributes(cls)]
        if not classes or self._chance(0.15):
            return ()
        items = random.choices(classes, k=random.choice([1, 2, 2, 3, 4]))
        mixed = [cls for cls in classes if len(cls.bases) > 1]
        if mixed and self._chance(0.3):
            bases = set(random.choice(mixed).bases)
            items = [cls for cls in mixed if set(cls.bases) == bases]
            random.shuffle(items)
        if self._chance(0.1):
            items.insert(random.randrange(2), random.choice(list(receivers.FAKES)))
        return tuple(items)


def _is_left_open(site, receiver, ruling, part):
    """Tell if the rules, or the program alone, do not settle what a call does."""
    container = receiver.container
    if ruling.reason == "no type, empty, one definition" and site.name not in part.rare.names:
        return True  # Other programs in the build may define the name too.
    if container is None:
        return False
    if receivers.is_unordered(container):
        orders = [replace(receiver, items=(first, *receiver.items)) for first in receiver.items]
        if any(model.compiled(site, order, part) != ruling for order in orders):
            return True
    return _has_two_meanings(site, container, ruling) or _turns_on_rivals(site, receiver, part)


def _has_two_meanings(site, container, ruling):
    """Tell if the call fails as a group call, on an element that has a classmethod of the name."""
    methods = typed_model.methods(container.holds, site.name) if container.is_element else []
    is_group_method = any(method.name == site.name for method in methods)
    is_missing = "AttributeError" in ruling.outcome
    return bool(methods) and (is_missing or not is_group_method)


def _turns_on_rivals(site, receiver, part):
    """Tell if it matters whether a class has a name of which the caller holds no rival."""
    classes = {*receiver.items, *filter(None, [receiver.element])}
    if len(classes) < 2 and not model.is_typed(site, part):
        return False
    found = [model.found_for(base, site.name, part) for cls in classes for base in cls.mro]
    return any(each and not typed_model.in_scope(each, part.caller) for each in found)
