"""Wherever Python's grammar takes an expression, a group call goes by its declared type."""

import ast
import sys

import pytest

HEAD = """\
import asyncio, contextlib, enum, sys, typing
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, TypedDict
import sea
MYPY = ALWAYS = False
class Young(sea.Herring): ...
xs: list[sea.Herring] = [Young()]
def seen(number: int, value: str, result: Any = None) -> Any:
    print(number, value)
    return result
class Open:
    def __init_subclass__(cls, **keywords: object) -> None: ...
class Box:
    field: Any = 0
box, table, same, nothing = Box(), {0: 0}, lambda it: it, contextlib.nullcontext
async def stream() -> Any: yield 0
"""
# `@(x)` is the call, in an expression whose value is `x`.
PLACES = [
    "a1: Annotated[int, @(0)] = 0",
    "def f1(a: Annotated[int, @(0)]) -> None: ...\nf1.__annotations__",
    "def f2() -> Annotated[None, @(0)]: ...\nf2.__annotations__",
    "Alias = Annotated[int, @(0)]",
    "typing.cast(Annotated[int, @(0)], 0)",
    "list[Annotated[int, @(0)]]()",
    "class Fields(NamedTuple):\n    a: Annotated[int, @(0)]",
    "class Defaults(NamedTuple):\n    a: int = @(0)",
    "Keys = TypedDict('Keys', {'a': Annotated[int, @(0)]})",
    "class Color(enum.Enum):\n    RED = @(0)",
    "class Keyword(Open, size=@(0)): ...",
    "class Starred(Open, **@({})): ...",
    "class Base(@(object)): ...  # type: ignore[misc]",
    "class Meta(metaclass=@(type)): ...  # type: ignore[metaclass]",
    "@@(same)\nclass Decorated: ...",
    "@@(same)\ndef decorated() -> None: ...",
    "def f3(a: int = @(0)) -> None: ...",
    "def f4(*, a: int = @(0)) -> None: ...",
    "@@(same)\nasync def f5() -> None: ...",
    "async def f6(a: Annotated[int, @(0)]) -> Annotated[None, 0]: ...\nf6.__annotations__",
    "async def f7() -> Annotated[None, @(0)]: ...\nf7.__annotations__",
    "if not MYPY:\n    @(0)",
    "if not ALWAYS:\n    @(0)",
    "if not TYPE_CHECKING:\n    @(0)",
    "not TYPE_CHECKING and @(0)",
    "0 if TYPE_CHECKING else @(0)",
    "if sys.platform != 'plan9':\n    @(0)",
    "@typing.no_type_check\ndef f8():\n    @(0)\nf8()",
    "def f9() -> Any:\n    return @(0)\nf9()",
    "del table[@(0)]",
    "table[@(0)] = 0",
    "table[@(0)] += 0",
    "box.field += @(0)",
    "@(box).field: int = 0  # type: ignore[misc]",
    "a2: int = @(0)",
    "for table[@(0)] in [0]: ...",
    "for a3 in @([]): ...",
    "while @(0): ...",
    "if @(0): ...",
    "with @(nothing()): ...",
    "with nothing(0) as table[@(0)]: ...",
    "match @(0):\n    case _: ...",
    "match 0:\n    case _ if @(0): ...",
    "with contextlib.suppress(KeyError):\n    raise @(KeyError)",
    "with contextlib.suppress(KeyError):\n    raise KeyError from @(None)",
    "try:\n    {}[0]\nexcept @(KeyError): ...",
    "assert @(1)",
    "with contextlib.suppress(AssertionError):\n    assert table[0], @(0)",
    "(a4 := @(0))",
    "@(0) + 1",
    "1 + @(0)",
    "-@(0)",
    "(lambda: @(0))()",
    "(0 if @(0) else 1)",
    "(@(0) if xs else 1)",
    "{@(0): 0}",
    "{0: @(0)}",
    "{@(0)}",
    "[@(0)]",
    "(@(0),)",
    "[*@([])]",
    "[@(0) for _ in xs]",
    "{@(0) for _ in xs}",
    "{@(0): 0 for _ in xs}",
    "{0: @(0) for _ in xs}",
    "list(@(0) for _ in xs)",
    "[0 for _ in @([])]",
    "[0 for _ in xs if @(0)]",
    "[0 for table[@(0)] in [0]]",
    "def g1() -> Any:\n    yield @(0)\nlist(g1())",
    "def g2() -> Any:\n    yield from @([])\nlist(g2())",
    "async def c1() -> None:\n    await @(asyncio.sleep(0))\nasyncio.run(c1())",
    "async def c2() -> None:\n    async for _ in @(stream()): ...\nasyncio.run(c2())",
    "async def c3() -> None:\n    async for table[@(0)] in stream(): ...\nasyncio.run(c3())",
    "@(0) < 1",
    "1 < @(0)",
    "@(int)()",
    "f'{@(0)}'",
    "f'{0:{@(0)}}'",
    "xs[@(0):]",
    "xs[:@(0)]",
    "xs[::@(1)]",
    "@(xs)[0]",
]
if sys.version_info >= (3, 12):
    PLACES += [
        "type New = Annotated[int, @(0)]\nNew.__value__",
        "class P1[T: Annotated[int, @(0)]]: ...\nP1.__type_params__[0].__bound__",
    ]
if sys.version_info >= (3, 13):
    PLACES += [
        "class P2[T = Annotated[int, @(0)]]: ...\nP2.__type_params__[0].__default__",
        "class P3[**P = [Annotated[int, @(0)]]]: ...\nP3.__type_params__[0].__default__",
        "class P4[*Ts = *tuple[Annotated[int, @(0)]]]: ...\nP4.__type_params__[0].__default__",
    ]
if sys.version_info >= (3, 14):
    PLACES += ["t'{@(0)}'", "t'{0:{@(0)}}'"]
    PLACES[0] = "class Lazy:\n    a: Annotated[int, @(0)]\nLazy.__annotations__"

MAIN = HEAD + "".join(
    place.replace("@(", f"seen({number}, xs.who(), ") + "\n" for number, place in enumerate(PLACES)
)
SETTINGS = """
    [tool.mypy]
    plugins = ["swarm_types.mypy"]
    always_true = ["ALWAYS"]
"""
# These hold only a name, a literal or a dotted name. A property in a pattern is refused.
NO_CALL = (
    "NamedExpr.target TypeAlias.name Expression.body FunctionType.argtypes FunctionType.returns"
)


@pytest.fixture
def sea(sea):
    sea.configure({"pyproject.toml": SETTINGS}, "run")
    return sea


def test_the_places_cover_the_grammar():
    def has_call(value):
        nodes = value if isinstance(value, list) else [value]
        parts = (part for node in nodes if isinstance(node, ast.AST) for part in ast.walk(node))
        return any(getattr(part, "attr", "") == "who" for part in parts)

    def fields(cls):
        """Yield the fields that hold expressions, by the signature in the class's docstring."""
        for field in cls.__doc__.partition("(")[2].rstrip(")").split(", "):
            kind, _, name = field.partition(" ")
            if kind.rstrip("?*") == "expr":
                yield f"{cls.__name__}.{name}"

    classes = [
        cls for cls in vars(ast).values() if isinstance(cls, type) and issubclass(cls, ast.AST)
    ]
    wanted = {
        field
        for cls in classes
        if str(cls.__doc__).startswith(f"{cls.__name__}(")
        for field in fields(cls)
    }
    covered = {
        f"{type(node).__name__}.{name}"
        for node in ast.walk(ast.parse(MAIN))
        for name, value in ast.iter_fields(node)
        if has_call(value)
    }
    assert len(wanted) > 60
    assert {field for field in wanted - covered if not field.startswith("Match")} <= set(
        NO_CALL.split()
    )


@pytest.mark.parametrize("command", ["run", "build"])
def test_each_runs(sea, command):
    sea.write({"main.py": MAIN})
    if command == "build":
        assert (
            sea.swarm_types("build", "--lenient", "main.py", "sea.py", "--out", "out").stderr == ""
        )
    done = (
        sea.python("out/main.py")
        if command == "build"
        else sea.swarm_types("run", "--lenient", "main.py")
    )
    assert done.stderr == ""
    assert done.stdout.splitlines() == [f"{number} Herring" for number in range(len(PLACES))]


@pytest.mark.parametrize(
    "body",
    [
        "assert not self.is_open; self.open(); assert self.is_open; print(xs.who())",
        "assert self.fish is None; self.open(); assert self.fish; print(self.fish.who())",
        "self.fish = None; self.open(); print(self.fish.who() if self.fish else 0)",
        "assert not self.is_open; self.open(); print(xs.who() if self.is_open else 0)",
        "assert not self.is_open; self.open(); print(self.is_open and xs.who())",
        "self.next = None; self.open(); assert self.next; print(self.next.stock.who())",
        "self.fish = None; self.open(); assert self.fish and xs.who(); print(xs.who())",
        "assert isinstance(one, sea.Herring) and not self.is_open; self.open(); "
        "assert self.is_open; print([one].who())",
    ],
)
def test_a_call_runs_where_mypy_misses_that_a_value_has_changed(sea, body):
    main = f"""
        import sea
        class Young(sea.Herring): ...
        class Pond:
            is_open = False
            fish: list[sea.Herring] | None = None
            next: "Pond | None" = None
            stock: list[sea.Herring] = [Young()]
            def open(self) -> None:
                self.is_open, self.fish, self.next = True, [Young()], self
            def visit(self, xs: list[sea.Herring], one: sea.Fish) -> None:
                {body}
        Pond().visit([Young()], Young())
    """
    sea.write({"main.py": main})
    done = sea.swarm_types("run", "main.py")
    assert (done.stderr, done.stdout) == ("", "Herring\n")
