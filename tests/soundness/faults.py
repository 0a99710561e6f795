"""The ways in which the tests break a copy of the runtime or of the plugin."""

# Each fault is a module, its code, what replaces that, and who must then be found wrong.
RUNTIME_FAULTS = {
    "takes the farthest definition": (
        ("_lookup", "new)\n    return found[0]", "new)\n    return found[-1]"),
        {"python", "compiled", "promise"},
    ),
    "skips the bases": (
        (
            "_lookup",
            "lineage(element):\n                if",
            "element.__mro__[:1]:\n                if",
        ),
        {"python", "compiled", "promise"},
    ),
    "skips the mixins": (
        (
            "_lookup",
            "lineage(element):\n                if",
            "element, *element.__base__.__mro__:\n                if",
        ),
        {"python", "compiled", "promise"},
    ),
    "binds on the first base": (
        ("_forwarder", '"_element": element,', '"_element": element.__base__,'),
        {"python", "compiled", "promise"},
    ),
    "lets two families share a name": (
        ("_definition", "if old.family != new.family:", "if False:"),
        {"python", "compiled"},
    ),
    "counts every extension as imported": (
        ("_rivals", "any(holding.home == one.home for holding in self.holdings)", "True"),
        {"python", "compiled", "promise"},
    ),
    "takes no package for a hold on its modules": (
        ("_rivals", "any(is_in_package)", "False"),
        {"python"},
    ),
    "gives a slice the class that has a constructor": (
        ("_builtin", "and has_constructor(cls)", "and False"),
        {"python", "compiled", "promise"},
    ),
    "runs an abstract method": (
        ("_definition", "False) is True", "False) is None"),
        {"python"},
    ),
    "takes a union for its first member": (
        ("_element_type", "in get_args(union)]", "in get_args(union)[:1]]"),
        {"python", "compiled"},
    ),
    "prefers the declared type to a swarm's own": (
        ("_compiled", "return getattr(swarm, self._name)", "pass"),
        {"compiled"},
    ),
    "joins two element types into a plain collection": (
        ("_builtin", "if len(known) <= len(others):", "if True:"),
        {"python", "compiled", "promise"},
    ),
    "cannot make a view from the class of one": (
        ("_swarm", "of=of or cls.__declared__", "of=of"),
        {"python", "compiled", "promise"},
    ),
    "ignores the arguments of a generic alias": (
        ("_element_type", "return _substituted(value, parameters, arguments)", "return value"),
        {"python", "compiled", "promise"},
    ),
    "takes a quoted alias for a string": (
        ("_element_type", "value = get_type_hints(", "get_type_hints("),
        {"python", "compiled", "promise"},
    ),
    "lets a swarm's own classmethod hide the group call": (
        ("_dispatch", "    _let_group_calls_through(cls)\n", ""),
        {"python", "compiled", "promise"},
    ),
    "ignores the name= of an extension": (
        ("_define", "attribute if given_name is None else given_name", "attribute"),
        {"python", "compiled", "promise"},
    ),
    "takes a group property for a method": (
        ("_define", "options, is_property=True)", "options, is_property=False)"),
        {"python", "compiled", "promise"},
    ),
    "makes a generic container without its typed class": (
        (
            "_classes",
            "    swarm = cls(*args, **kwargs)",
            "    return alias.__origin__(*args, **kwargs)",
        ),
        {"python", "compiled", "promise"},
    ),
}
# Each of these must show in the compiled calls of half-typed code.
HALF_TYPED_FAULTS = {
    "never tests the first element": (
        "_compiled",
        " or (has_own_method and not _fits(first, element))",
        "",
    ),
    "tests the first element of a reference only at first": (
        "_compiled",
        "isinstance(next(iter(receiver)), cls)):\n                method =",
        "True):\n                method =",
    ),
    "tests the first element of a call only at first": (
        "_compiled",
        "isinstance(next(iter(receiver)), cls)):\n                return",
        "True):\n                return",
    ),
    "refuses fakes": (
        "_compiled",
        "(has_own_method and not _fits(",
        "(first is not _NONE and not _fits(",
    ),
    "lets the elements overrule a type that fits": (
        "_compiled",
        "(has_own_method and not _fits(first, element))",
        "has_own_method",
    ),
    "consumes an iterator of a declared type": (
        "_compiled",
        'is_collection and not hasattr(cls, "__next__")',
        'is_collection or hasattr(cls, "__next__")',
    ),
    "consumes an iterator of unknown type": (
        "_deciding",
        'if hasattr(type(items), "__next__") or',
        'if hasattr(type(items), "__next__") and [next(items, None)] or',
    ),
    "fails on a class that cannot be imported": (
        "_modules",
        "except ImportError:",
        "except KeyError:",
    ),
    "takes the first element's class for the shared one": (
        "_deciding",
        "set(map(type, items))",
        "{type(first)}",
    ),
    "picks one of several equally specific classes": (
        "_deciding",
        "has_method(base, name)] or",
        "has_method(base, name)][:1] or",
    ),
    "counts a shared class that lacks the name": (
        "_deciding",
        "[base for base in shared if has_method(base, name)] or shared[:1]",
        "shared or [object]",
    ),
    "guesses among loaded definitions for an empty collection": (
        "_candidates",
        "if len(loaded) == 1 else",
        "if loaded else",
    ),
    "forgets the definitions that only the compiler saw": (
        "_candidates",
        "if len(self.labels) > 1:",
        "if False:",
    ),
    "overlooks an override without a mark": (
        "_candidates",
        "if not definition.function:",
        "if False:",
    ),
    "takes a string for a collection": (
        "_untyped",
        "_NEVER_RECEIVERS = str, bytes, ",
        "_NEVER_RECEIVERS = ",
    ),
    "prefers the elements to a receiver's own attribute": (
        "_untyped",
        "if not is_group_method(own, receiver, name):",
        "if False:",
    ),
    "lets the elements of a swarm decide": (
        "_untyped",
        "(*_NEVER_RECEIVERS, LazySwarm)",
        "_NEVER_RECEIVERS",
    ),
}
PLUGIN_FAULTS = {
    "takes the farthest definition": (
        ("uses.calls", "definition = found[0]", "definition = found[-1]"),
        {"mypy"},
    ),
    "skips the bases": (
        ("model.lookup", "element)\n        for found", "element)[:1]\n        for found"),
        {"mypy"},
    ),
    "sees extensions that are not imported": (
        ("model.lookup", "found.module in imported and ", ""),
        {"mypy", "promise"},
    ),
    "takes a union for its first member": (
        ("model.elements", "most_specific_bases(classes)", "most_specific_bases(classes[:1])"),
        {"mypy"},
    ),
    "takes every collection for a swarm": (
        ("uses.calls", "is_plain = not elements.is_swarm(instance)", "is_plain = False"),
        {"mypy", "promise"},
    ),
    "counts the import of a constant": (
        (
            "model.scope",
            "            return scope\n        home",
            "            return Scope(imported={module})\n        home",
        ),
        {"mypy"},
    ),
    "overlooks a rival in a held package": (
        ("uses.calls", " or rivals.doubt(self._index)", ""),
        {"mypy"},
    ),
    "accepts a name that a list has": (
        ("definitions.hidden", "if cls.get(name) and swarm", "if False and swarm"),
        {"mypy"},
    ),
    "takes every slice for Self": (
        ("definitions.slices", "if kind is None or not has_constructor(cls):", "if True:"),
        {"mypy"},
    ),
    "takes a group property for a method": (
        ("definitions.decorators", "decorator == fullnames.GROUP_PROPERTY)", "False)"),
        {"mypy"},
    ),
    "accepts a call in the element's own class body": (
        ("uses.timing", "if cls in around and", "if False and"),
        {"mypy", "promise"},
    ),
}
# Each of these must show in the programs with structural extensions, under plain Python.
STRUCTURAL_FAULTS = {
    "forgets the members of a union": (
        "swarm_types._element_type",
        "return union_of(classes, shared[0])",
        "return shared[0]",
    ),
    "knows only what a class declares": (
        "swarm_types._lookup",
        "if undeclared := _undeclared(element, name, receiver):",
        "if undeclared := []:",
    ),
    "lets mypy overlook what Python cannot tell apart": (
        "swarm_types_mypy.uses.calls",
        " or rivals.overlap(receiver)",
        "",
    ),
}
