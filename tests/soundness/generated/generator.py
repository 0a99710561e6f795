"""Generates a program: a hierarchy, and modules that call its group methods."""

from dataclasses import replace
from random import Random

from . import containers, diagnostics, model, positions, steps
from .containers import FIXED_TUPLE, LIST, ONE, SWARM, SWARM_LIST, SWARM_SET, SWARM_TUPLE
from .half_typed.generator import HALF_TYPED_CALLS, generate_half_typed
from .hierarchy import HIDDEN_NAMES, Hierarchy
from .program import ARGUMENTS, WRONG_ARGUMENTS, Call, Class, Declared, Program, Step, Value

CALLERS = 4
CALLS_PER_CALLER = 10
CALLS_PER_PROGRAM = CALLERS * CALLS_PER_CALLER + HALF_TYPED_CALLS

_MISTAKES = {
    "inferred": "{0}(items)",
    "quoted": '{0}["{1}"](items)',
    "Any": "{0}[Any](items)",
    "twice": "{0}[{1}](items, of={1})",
    "narrow": "{0}(items, of={1})",
}
_RARE = {"swarm-element", "call-overload", *WRONG_ARGUMENTS.values()}


def generate(seed):
    """Return the program for `seed`, which is the same on every run."""
    random = Random(seed)
    hierarchy = Hierarchy(random)
    modules = [
        *hierarchy.class_modules,
        *hierarchy.faulty_modules,
        *hierarchy.extension_modules,
        hierarchy.container_module,
    ]
    for index in range(CALLERS):
        modules += _Caller(random, hierarchy, index).modules
    if random.random() < 0.3:  # For mypy, this makes one import cycle of nearly all modules.
        modules[0].typing_imports += [module for module in modules if module.calls]
    half_typed = generate_half_typed(random, hierarchy, CALLERS, seed)
    return Program(f"program{seed}", modules, half_typed)


class _Caller:
    def __init__(self, random, hierarchy, index):
        self._random = random
        self._hierarchy = hierarchy
        self._classes = hierarchy.classes
        self._users = hierarchy.container_module.containers
        for _ in range(1 if self._chance(0.05) else 10):
            self.modules = hierarchy.importing_modules(index)
            self._module = self.modules[-1]
            if diagnostics.has_sound_imports(self._module):
                break
        while len(self._module.calls) < CALLS_PER_CALLER:
            call = self._call()
            if call and self._chance(self._interest(call)):
                self._module.calls.append(call)

    def _interest(self, call):
        """Left to chance, many calls would be rejected, and few would run an override."""
        static = diagnostics.check(call, self._module)
        if static.errors - _RARE or diagnostics.rejects_construction(call):
            return 0.06
        ran = model.run(call, self._module, static.compiled_for) or ""
        labels = tuple(each.label for each in static.resolved if each != model.OWN)
        return 0.2 if ran == model.OWN or ran.startswith(labels) else 1

    def _chance(self, probability):
        return self._random.random() < probability

    def _call(self):
        value = self._value()
        call = value and self._receiver(value)
        if not call:
            return None
        call.name = self._name(call.declared[0])
        if call.step and value.container.is_bare_when_cut and self._chance(0.5):
            call.name = value.container.own  # The result of the step has lost this attribute.
        if _is_left_out(call):
            return None
        call.arguments = self._arguments(call)
        self._place(call)
        return call

    def _receiver(self, value):
        """Return a call without a name, on `value` or on what a step makes of it."""
        call = Call(value, [self._upcast(value)], "")
        (declared,) = call.declared
        if value.container is ONE:
            return call
        if declared.container.is_swarm and self._chance(
            0.6 if value.container.is_bare_when_cut else 0.25
        ):
            return self._after_step(value, declared)
        if self._chance(0.01):
            host = Class(f"Host{len(self._module.calls)}", [value.element[0]])
            return Call(Value(LIST, (host,), (), ""), [Declared(LIST, (host,))], "", is_early=True)
        if self._chance(0.15):
            call.declared.insert(self._random.randrange(2), self._other_member(declared))
        elif self._chance(0.15):
            call.declared = [self._with_variable(value, declared)]
        elif value.container is not FIXED_TUPLE and self._chance(0.1):
            call.value, call.declared = self._in_classmethod(value, declared)
        call.is_variable = not call.declared[0].variable and self._chance(0.06)
        return call

    def _after_step(self, first, declared):
        if len(first.element + declared.element) > 2:
            return None
        second = first
        if declared.container.is_covariant and not first.container.holds:
            below = [cls for cls in self._classes if declared.element[0] in cls.mro]
            second = replace(first, element=(self._random.choice(below),), items=())
        if diagnostics.is_unmade(first) or diagnostics.is_unmade(second):
            return None
        known = steps.WITH_CHAINABLE if self._hierarchy.is_chainable else steps.WITH_ANY_CLASS
        known = [*known, *[steps.cut] * len(known) * first.container.is_bare_when_cut]
        taken = self._random.choice(known)(self._random, declared, first, second)
        if taken is None:
            return None
        code, container, value = taken
        step = Step(code, declared, (first, second))
        return Call(value, [Declared(container, declared.element)], "", step=step)

    def _place(self, call):
        declared = call.declared[0]
        if call.is_early:
            return
        # As mypy narrows a union, it drops the members that another one covers.
        is_exact = not (call.step or call.is_variable or declared.variable or call.declared[1:])
        if is_exact and self._chance(0.2):
            is_one = len(declared.element) == 1 and self._chance(0.5)
            downcast = is_one and positions.downcast(declared, declared.element[0].annotation)
            call.guard = downcast or self._random.choice(positions.GUARDS)
        inner = [] if call.guard else positions.IN_AN_INNER_SCOPE
        call.position = self._random.choice(positions.IN_THE_FUNCTION + inner)

    def _value(self):
        random = self._random
        kinds = [containers.SWARMS, containers.PLAIN, self._users, [ONE]]
        container = random.choice(random.choices(kinds, [45, 30, 23, 2])[0])
        recipe = random.choice(container.recipes)
        may_be_union = container is not ONE and "of=" not in recipe
        is_union = may_be_union and self._chance(0.7 if container is FIXED_TUPLE else 0.12)
        element = tuple(random.sample(self._classes, 2 if is_union else 1))
        element = (container.holds,) if container.holds else element
        if container in (ONE, FIXED_TUPLE):
            choices = [self._concrete_below([member]) for member in element]
            items = tuple(map(random.choice, choices)) if all(choices) else None
            return items and Value(container, element, items, recipe)
        choices = self._concrete_below(element)
        items = tuple(random.choices(choices, k=random.choice([0, 1, 3]))) if choices else ()
        is_ours = container in (SWARM, SWARM_LIST, SWARM_SET, SWARM_TUPLE)
        if is_ours and not is_union and self._chance(0.06):
            mistake = random.choice(list(_MISTAKES))
            recipe = _MISTAKES[mistake].format(container.annotation.removesuffix("[{}]"), "{0}")
            return Value(container, element, items, recipe, mistake)
        return Value(container, element, items, recipe)

    def _concrete_below(self, union):
        below = [cls for cls in self._classes if any(member in cls.mro for member in union)]
        return [cls for cls in below if not diagnostics.abstract_attributes(cls)]

    def _upcast(self, value):
        container, element = value.container, value.element
        if self._chance(0.35):
            container = self._random.choice(container.supertypes)
        elif container.is_swarm and self._chance(0.5):
            container = SWARM
        if container.is_covariant and self._chance(0.75):
            element = self._wider(element, may_grow=container is not ONE)
        return Declared(container, element)

    def _wider(self, element, may_grow=True):
        random = self._random
        wider = [random.choice(member.mro) for member in element]
        if may_grow and self._chance(0.1):
            wider.append(random.choice(self._classes))
        return tuple(dict.fromkeys(wider))

    def _other_member(self, declared):
        random = self._random
        made = random.choice([*containers.SWARMS * 2, *containers.PLAIN, *self._users])
        container = random.choice(made.supertypes) if self._chance(0.3) else made
        base = random.choice(declared.element[0].mro)
        relative = random.choice([cls for cls in self._classes if base in cls.mro])
        return Declared(container, (container.holds or relative,))

    def _with_variable(self, value, declared):
        if declared.container.holds or declared.container is FIXED_TUPLE:
            return declared
        return Declared(declared.container, self._wider(value.element), "T")

    def _in_classmethod(self, value, declared):
        """Move the call to a new subclass of some base, and run it for a class below both."""
        cls, index = value.element[0], len(self._module.calls)
        if value.container.holds or diagnostics.abstract_attributes(cls):
            return value, [declared]
        host = Class(f"Host{index}", [self._random.choice(cls.mro)])
        guest = Class(f"Guest{index}", [host, cls])
        value = replace(value, element=(guest,), items=(guest,) * len(value.items))
        return value, [Declared(declared.container, (host,), "Self")]

    def _name(self, declared):
        """Mostly return a name that the element type has, though perhaps from no import."""
        names = self._hierarchy.names
        extensions = model.extensions_in(self._hierarchy.extension_modules)
        known = [name for name in names if model.definitions(declared.element[0], name, extensions)]
        if self._chance(0.6):
            known = [name for name in known if name not in HIDDEN_NAMES]
        if known and self._chance(0.95):
            return self._random.choice(known)
        attributes = [attribute for cls in declared.element[0].mro for attribute in cls.methods]
        return self._random.choice(names + attributes)

    def _arguments(self, call):
        resolved = diagnostics.check(call, self._module).resolved
        if model.OWN in resolved or call.value.container.has(call.name):
            return ""
        if call.value.container is not ONE and self._chance(0.15):
            return ""
        extensions = model.extensions_in(model.loaded(self._module))
        members = [cls for each in (call.value, *call.declared) for cls in each.element]
        found = [each for cls in members for each in model.definitions(cls, call.name, extensions)]
        if any(each.is_property for each in found):
            return ""
        if call.value.container is ONE:  # mypy asks the plugin about overloads only in a call.
            return "(1)" * any(each.is_overloaded for each in _methods_of(call))
        most = min((each.signature for each in resolved), default=0) + self._chance(0.05)
        right = [arguments for arguments, needed in ARGUMENTS.items() if needed <= most]
        return self._random.choice(list(WRONG_ARGUMENTS) if self._chance(0.015) else right)


def _methods_of(call):
    return model.methods(call.declared[0].element[0], call.name)


def _is_left_out(call):
    """Tell if a call is one of the documented holes, or no group call."""
    held, name = call.value.container, call.name
    seen = [declared.container for declared in call.declared]
    # After an upcast, mypy cannot see the attributes of a user's container, or of a chain's result.
    if (name == held.own and seen != [held]) or (call.step and held.has(name) != seen[0].has(name)):
        return True
    # A step may compute an element type whose method is abstract. The call then raises.
    element = call.value.element[0]
    found = model.definitions(element, name, []) if call.step else []
    if found and model.bind(element, found[0]).is_abstract:
        return True
    # On an element, a classmethod that is not the group method of that name is its own attribute.
    for cls in [container.holds for container in (held, *seen) if container.is_element]:
        methods = model.methods(cls, name)
        if methods and not any(method.name == name for method in methods):
            return True
    methods = _methods_of(call) if held is ONE else []
    return bool(methods) and not diagnostics.is_group_method(methods[0].owner, name)
