"""The methods of a collection class that need nothing but its elements."""

import ast
from abc import ABC, abstractmethod
from collections import deque
from dataclasses import dataclass, field

from ..program import Body, Class, Function, Routine, Use
from .constraints import Constraints

CONTAINER_NAMES = {*dir(list), *dir(set), *dir(deque)}


class Tied(Exception):
    """A method belongs to its class. The message says why."""


@dataclass(eq=False)
class Method:
    """A method that could be a group method. `uses` and `calls` include those of its callees."""

    routine: Routine
    uses: set[Use] = field(default_factory=set)
    """What it does with the collection."""
    calls: set[Routine] = field(default_factory=set)
    """The other methods of its class that it needs."""
    stand_ins: list[ast.expr] = field(default_factory=list)
    """What else means the collection, such as `self._items`. The receiver replaces it."""
    obstacle: str = ""
    """Why only a person could move it."""


class Sorter(ABC):
    """Tells the methods that could move from those that stay. Each kind of class has a subclass."""

    def __init__(self, cls: Class, constraints: Constraints) -> None:
        self.cls = cls
        self.fixed: dict[Routine, str] = {}
        """The methods that belong to the class, whatever their bodies do."""
        self._constraints = constraints

    def sort_out(self) -> tuple[list[Method], dict[Routine, str]]:
        """Return the methods that could move, and for each of the others the reason."""
        methods: dict[Routine, Method] = {}
        for routine in self.cls.methods.values():
            if reason := self.why_fixed(routine):
                self.fixed[routine] = reason
            else:
                methods[routine] = Method(routine)
        tied = {one: why for one, method in methods.items() if (why := self._read(method))}
        _include_callees(methods)

        free, staying = [], dict(self.fixed)
        for routine, method in methods.items():
            if reason := _why_tied(method, tied) or self.why_pointless(method, [*methods.values()]):
                staying[routine] = reason
            else:
                free.append(method)
        return free, staying

    def why_fixed(self, routine: Routine) -> str | None:
        if routine.name in CONTAINER_NAMES or self.inherits(routine.name):
            return "it is part of the interface of a container"
        if not routine.is_instance_method:
            return "it belongs to the class, not to a collection"
        if rival := self._constraints.rival(self.cls.info, routine.name):
            return f'"{rival.name}" overrides it'
        return self._constraints.reason(routine)

    def why_pointless(self, method: Method, methods: list[Method]) -> str | None:
        """Return why `method` would make no sense as a group method, although it could be one."""
        return "it does nothing with the elements" if method.uses <= {Use.HANDS_OVER} else None

    @abstractmethod
    def inherits(self, name: str) -> bool:
        """Tell if the class has `name` from a library's container."""

    def read_self(self, method: Method, body: Body, mention: ast.Name) -> None:
        """Note a use of `self` as a whole, or raise `Tied`."""
        method.uses.add(body.use(mention))

    def read_attribute(self, method: Method, body: Body, attribute: ast.Attribute) -> None:
        """Note a use of `self.name`, or raise `Tied`."""
        name = attribute.attr
        callee = self.own_method(name)
        if callee and callee not in self.fixed:
            method.calls.add(callee)
        elif self.inherits(name) and isinstance(attribute.ctx, ast.Load):
            method.uses.add(Use.OPERATES)
            if callee or name == "__class__":  # Another container would not do the same.
                method.uses.add(Use.HANDS_OVER)
        elif name == "__class__" or self._is_method(name):
            method.uses.add(Use.HANDS_OVER)
        else:
            raise Tied(f'it uses the state "{name}"')

    def read_rest(self, method: Method, body: Body) -> None:
        """Look at the body as a whole, once each use of `self` is noted. It may raise `Tied`."""
        if Use.REBINDS in method.uses:
            raise Tied("it replaces the collection")
        if body.mentions("super"):
            raise Tied("it calls super()")

    def own_method(self, name: str) -> Routine | None:
        alias = self.cls.aliases.get(name)
        return self.cls.methods.get(alias.method if alias else name)

    def _is_method(self, name: str) -> bool:
        symbol = self.cls.info.get(name)
        return symbol is not None and isinstance(symbol.node, Function)

    def _read(self, method: Method) -> str | None:
        """Fill `method` in from its body. Return what ties it to its instance, if anything does."""
        body = Body(method.routine.written)
        try:
            for mention in body.mentions(method.routine.positional[0]):
                parent = body.parents[mention]
                if isinstance(parent, ast.Attribute):
                    self.read_attribute(method, body, parent)
                else:
                    self.read_self(method, body, mention)
            self.read_rest(method, body)
        except Tied as reason:
            return str(reason)
        return None


def _why_tied(method: Method, tied: dict[Routine, str]) -> str | None:
    """Return what ties `method` to its class, be that in its own body or in a callee's."""
    if method.routine in tied:
        return tied[method.routine]
    needed = [callee.name for callee in method.calls if callee in tied]
    return f'it needs "{min(needed)}", which stays' if needed else None


def _include_callees(methods: dict[Routine, Method]) -> None:
    """Give each method the calls and the uses of all that it reaches, however indirectly."""
    for method in methods.values():
        pending = list(method.calls)
        while pending:
            callee = methods[pending.pop()]
            pending += callee.calls - method.calls
            method.calls |= callee.calls
            method.uses |= callee.uses
