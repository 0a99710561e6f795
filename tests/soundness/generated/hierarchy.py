"""Generates a program's classes, extensions and containers."""

from itertools import pairwise

from . import containers, diagnostics, model
from .program import SIGNATURES, Class, Definition, Module

NAMES = ["feed", "rest", "dive", "register"]
"""A class with ABCMeta has `register`, but its instances do not."""
HIDDEN_NAMES = ["count", "add", "copy", "sort", "close", "get"]
"""Those that a standard container has too."""


class Hierarchy:
    def __init__(self, random):
        self._random = random
        self.names = [*random.sample(NAMES, 3), random.choice(HIDDEN_NAMES)]
        self.classes = []
        self.class_modules = []
        self.faulty_modules = []
        """Each has one class that fails as it is defined, so no other module imports it."""
        self.extension_modules = []
        self.is_chainable = self._chance(0.7)
        self._templates = self._method_templates()
        for index in range(random.randint(1, 3)):
            self._add_class_module(f"classes{index}")
        for module, importer in pairwise(self.class_modules):
            module.last_imports = [importer] * self._chance(0.3)
        self.names += ["total", "spread"]
        for index in range(random.randint(1, 4)):
            self._add_extension_module(f"extensions{index}")
        self.container_module = Module("tanks", list(self.class_modules))
        self.container_module.containers = [self._container(f"Tank{n}") for n in range(4)]
        self.container_module.containers += self._element_containers()

    def importing_modules(self, index):
        """Return a caller without calls, after the module through which it may import others.

        It imports each extension in a way that counts, in one that does not, or not at all.
        """
        relay = Module(f"relay{index}", [])
        caller = Module(f"calls{index}", [*self.class_modules, self.container_module])
        places = [*[caller.imports] * 5, relay.imports, caller.typing_imports, []]
        places.append(caller.by_constant)
        extensions = self.extension_modules
        for module in self._random.sample(extensions, len(extensions)):
            self._random.choice(places).append(module)
        caller.siblings = extensions
        if self._chance(0.5):
            direct = [module for module in extensions if module in caller.imports]
            caller.by_package = [module for module in direct if self._chance(0.85)]
        if not relay.imports:
            return [caller]
        caller.imports.append(relay)
        return [relay, caller]

    def _chance(self, probability):
        return self._random.random() < probability

    def _method_templates(self):
        """Return the name, parameter and property= that each attribute usually has."""
        random = self._random
        names = {f"{name}_all" if self._chance(0.3) else name: name for name in self.names}
        if self._chance(0.2):
            names["rival"] = random.choice(self.names)
        return {
            attribute: (name, random.choice(containers.PARAMETERS), self._chance(0.25))
            for attribute, name in names.items()
        }

    def _add_class_module(self, name):
        module = Module(name, list(self.class_modules))
        self.class_modules.append(module)
        size = self._random.randint(3, 5)
        while len(module.classes) < size:
            cls = self._class(f"K{len(self.classes) + len(self.faulty_modules)}")
            if cls is None:
                continue
            alone = Module(f"faulty_{cls.name.lower()}", list(self.class_modules), classes=[cls])
            if not diagnostics.rejected_definitions(alone):
                module.classes.append(cls)
                self.classes.append(cls)
            elif len(self.faulty_modules) < 2:
                self.faulty_modules.append(alone)

    def _class(self, name):
        """Return a class, or `None` for one that Python or mypy itself would refuse."""
        count = min(self._random.choice([0, 1, 1, 1, 2, 2, 2, 3]), len(self.classes))
        try:
            cls = Class(name, self._random.sample(self.classes, count))
        except TypeError:
            return None
        cls.is_chainable = self.is_chainable
        # Without a common root, `Generic` could change the order of an MRO. mypy leaves it out.
        cls.is_generic = self.is_chainable and self._chance(0.2)
        for attribute in self._templates:
            if self._chance(0.5 if cls.bases else 0.7):
                cls.methods[attribute] = self._method(cls, attribute)
        pairs = [pair for each in self._templates for pair in pairwise(model.methods(cls, each))]
        return cls if all(_can_override(new, old) for new, old in pairs) else None

    def _method(self, cls, attribute):
        name, takes, is_property = self._templates[attribute]
        above = next(iter(model.methods(cls, attribute)), None)
        takes = above.takes if above else takes
        if self._chance(0.15):
            takes = self._random.choice(takes.supertypes)
        if self._chance(0.4 if above else 0.1):
            name = None
        elif self._chance(0.04):
            name = self._random.choice(self.names)
        is_property, is_abstract = is_property != self._chance(0.03), self._chance(0.03)
        signature = above.signature if above else 0
        if self._chance(0.25):
            signature = self._random.randrange(signature, len(SIGNATURES))
        is_overloaded = above.is_overloaded and self._chance(0.7) if above else self._chance(0.25)
        return Definition(
            cls,
            attribute,
            name,
            takes,
            is_property=is_property,
            is_abstract=is_abstract,
            calls_super=bool(above) and above.takes is takes and self._chance(0.5),
            signature=signature,
            is_overloaded=is_overloaded and not (is_property or is_abstract),
        )

    def _add_extension_module(self, name):
        earlier = [each for each in self.extension_modules if self._chance(0.6)]
        module = Module(name, [*self.class_modules, *earlier])
        for index in range(self._random.randint(1, 3)):
            # Few may clash with what their module sees, which leaves its callers nothing to run.
            for _ in range(1 if self._chance(0.05) else 20):
                module.extensions[index:] = [self._extension(module, index)]
                if not (model.import_fails(module) or diagnostics.rejected_definitions(module)):
                    break
        self.extension_modules.append(module)

    def _extension(self, module, index):
        random = self._random
        known = [each for source in module.imports for each in source.extensions]
        known += module.extensions[:index]
        heirs = [(old, cls) for old in known for cls in self.classes if old.owner in cls.mro[1:]]
        if heirs and self._chance(0.6):
            old, owner = random.choice(heirs)
            name, takes, is_property = old.name, old.takes, old.is_property != self._chance(0.03)
        else:
            old, owner = None, random.choice(self.classes[: random.choice([3, None])])
            name = random.choice(self.names if self._chance(0.2) else self.names[-2:])
            takes, is_property = random.choice(containers.PARAMETERS), self._chance(0.25)
        taken = known + model.extensions_in(self.extension_modules)
        is_first = all(each.attribute != name for each in taken)
        return Definition(
            owner,
            name if is_first and name not in HIDDEN_NAMES else f"{name}_{module.name[-1]}{index}",
            name,
            takes,
            is_property,
            calls_super=bool(old) and takes.is_covariant and self._chance(0.5),
            is_extension=True,
            overrides=old,
            signature=old.signature if old else random.randrange(len(SIGNATURES)),
            loses_name=self._chance(0.2),
        )

    def _container(self, name):
        random = self._random
        return containers.user_container(
            name,
            random.choice(containers.USER_SHAPES),
            random.choice([each for each in self.names if each not in HIDDEN_NAMES]),
            random.choice(containers.OWN_ATTRIBUTES),
            random.choice(self.classes) if self._chance(0.4) else None,
            has_slots=self._chance(0.6),
        )

    def _element_containers(self):
        """Return containers that are elements of their own kind, if some class allows that."""
        bases = [
            cls
            for cls in self.classes
            if not (diagnostics.abstract_attributes(cls) or model.methods(cls, self.names[3]))
            and not diagnostics.inherits_clash(cls, self.container_module)
        ]
        shapes = self._random.sample(containers.ELEMENT_SHAPES, 2) if bases else []
        return [
            containers.user_container(
                f"Pack{index}", shape, "", "pass", self._random.choice(bases), has_slots=False
            )
            for index, shape in enumerate(shapes)
        ]


def _can_override(new, old):
    takes_as_much = new.takes in old.takes.supertypes and new.signature >= old.signature
    return takes_as_much and (old.is_overloaded or not new.is_overloaded)
