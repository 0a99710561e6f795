"""The ways in which the tests break a copy of the runtime or of the plugin."""

# Each fault is a module, its code, what replaces that, and who must then be found wrong.
RUNTIME_FAULTS = {
    "takes the farthest definition": (
        ("_lookup", "return found[0]", "return found[-1]"),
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
        ("uses.timing", "if cls in around:", "if False:"),
        {"mypy", "promise"},
    ),
}
