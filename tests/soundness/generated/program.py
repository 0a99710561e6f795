"""A generated program, as data. The generator fills it, the model reads it."""

from __future__ import annotations

from dataclasses import dataclass, field

from .containers import Container

WRONG_ARGUMENTS = {'("1")': "arg-type", "(1, 2, 3, 4)": "call-arg"}
SIGNATURES = [
    "times: int{}",
    "times: int{}, *, loud: int = 0",
    "times: int{}, extra: int = 0, loud: int = 0",
    "times: int{}, extra: int = 0, loud: int = 0, **others: int",
]
"""Each takes every call that those before it take, and so may override them."""
ARGUMENTS = {"(1)": 0, "(times=1)": 0, "(1, loud=1)": 1, "(1, 1)": 2, "(other=1, times=1)": 3}
"""The first of the signatures that takes each."""


@dataclass(eq=False)
class Class:
    name: str
    bases: list[Class]
    methods: dict[str, Definition] = field(default_factory=dict)
    is_generic: bool = False
    is_chainable: bool = False
    """Whether it inherits the prelude's `Root`. Either all classes of a program do, or none."""

    def __post_init__(self):
        # Python works out the MRO, and raises TypeError if the bases have none.
        self._real = type(self.name, tuple(base._real for base in self.bases), {"spec": self})
        self.mro = [cls.spec for cls in self._real.__mro__[:-1]]

    @property
    def annotation(self):
        return f"{self.name}[int]" if self.is_generic else self.name


@dataclass(eq=False)
class Definition:
    """A classmethod of `owner`, or a function that extends it."""

    owner: Class
    attribute: str
    name: str | None
    """What a collection calls it. `None` for a classmethod without `@group`."""
    takes: Container
    is_property: bool = False
    is_abstract: bool = False
    calls_super: bool = False
    is_extension: bool = False
    overrides: Definition | None = None
    signature: int = 0
    """An index into `SIGNATURES`."""
    is_overloaded: bool = False
    loses_name: bool = False
    """Whether it stands under a decorator without `functools.wraps`."""

    @property
    def label(self):
        return self.attribute if self.is_extension else f"{self.owner.name}.{self.attribute}"


@dataclass(eq=False)
class Module:
    name: str
    imports: list[Module]
    typing_imports: list[Module] = field(default_factory=list)
    """Those under `if TYPE_CHECKING`."""
    by_package: list[Module] = field(default_factory=list)
    """Those of `imports` that it names as `import package.module`, and so does not hold."""
    by_constant: list[Module] = field(default_factory=list)
    """Those of which it imports only a constant. They run, and bring nothing into scope."""
    siblings: list[Module] = field(default_factory=list)
    """All the modules of its package that have extensions."""
    last_imports: list[Module] = field(default_factory=list)
    """Those in its last lines. They import this one, and define no extension."""
    classes: list[Class] = field(default_factory=list)
    extensions: list[Definition] = field(default_factory=list)
    containers: list[Container] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)

    @property
    def definitions(self):
        return [each for cls in self.classes for each in cls.methods.values()] + self.extensions


@dataclass(frozen=True)
class Declared:
    """A static type: `container[A | B]`, or `container[variable]` with such a bound."""

    container: Container
    element: tuple[Class, ...]
    variable: str = ""
    """Either "T", or "Self" for a call that stands in a classmethod of `element`."""


@dataclass(frozen=True)
class Value:
    """A receiver as it is made."""

    container: Container
    element: tuple[Class, ...]
    items: tuple[Class, ...]
    recipe: str
    mistake: str | None = None
    """How `recipe` fails to give a swarm its element type."""


@dataclass(frozen=True)
class Step:
    """The code that makes a call's receiver from two values, both passed as `declared`."""

    code: str
    declared: Declared
    passed: tuple[Value, Value]


@dataclass(eq=False)
class Call:
    """`receiver.name`, where `value` is passed as a receiver of the union `declared`."""

    value: Value
    declared: list[Declared]
    name: str
    arguments: str = ""
    """As written after the name. Without any, a method is called outside the checked code."""
    position: str = "{}"
    guard: tuple[str, str] | None = None
    step: Step | None = None
    is_early: bool = False
    """Whether it stands in the body of its own element class."""
    is_variable: bool = False
    """Whether the receiver's type is a type variable, with `declared` as its bound."""

    @property
    def made(self):
        """The values that the program makes for this call."""
        return self.step.passed if self.step else (self.value,)


@dataclass
class Program:
    name: str
    modules: list[Module]
    half_typed: object
    """Its further modules, which `half_typed.program` describes."""
