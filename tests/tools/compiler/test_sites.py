"""Every place where a group call can stand, under `run` and after `build`.

Each program prints `label=value` lines, so that many cases share one run of mypy.
"""

import sys

import pytest

SEA = """
    from collections.abc import Callable, Iterable, Iterator
    from contextlib import contextmanager
    from typing import Self, TypeVar

    from swarm_types import Group, group

    T = TypeVar("T")

    class Fish:
        @group
        @classmethod
        def who(cls, school: Iterable[Self], /, *rest: object, **named: object) -> str:
            return cls.__name__ + "".join(map(str, [*rest, *named.values()]))

        @group
        @classmethod
        def same(cls, school: list[Self]) -> list[Self]:
            return school

        @group
        @classmethod
        def spawn(cls, school: list[Self]) -> None:
            school.append(cls())

        @group
        @classmethod
        def relay(cls, school: Group[Self]) -> str:
            return school.who() + [cls()].who() + (lambda: school.kind)()

        @group(property=True)
        @classmethod
        def kind(cls, school: Group[Self]) -> str:
            return cls.__name__

        @group(name="named")
        @classmethod
        def named_all(cls, school: Group[Self]) -> str:
            return "all " + cls.__name__

        @group
        @classmethod
        def join(cls, school: Group[Self], parts: Iterable[str]) -> str:
            return cls.__name__.join(parts)

        @group
        @classmethod
        async def later(cls, school: Group[Self]) -> str:
            return cls.__name__

        @group
        @classmethod
        def tag(cls, school: Group[Self]) -> Callable[[T], str]:
            return lambda decorated: cls.__name__

        @group
        @classmethod
        def base(cls, school: Group[Self]) -> type[Exception]:
            return KeyError

        @group
        @classmethod
        @contextmanager
        def held(cls, school: Group[Self]) -> Iterator[str]:
            yield cls.__name__

        def __repr__(self) -> str:
            return "><>"

    class Herring(Fish): ...

    class Cod(Fish): ...

    def show(label: str, value: object) -> None:
        print(f"{label}={value}")
"""

PRELUDE = """
from collections.abc import Collection, Iterable, Sequence
from sea import Cod, Fish, Herring, show
xs: list[Fish] = [Herring()]
hs: list[Herring] = []
"""

EXPRESSIONS = {
    "declared type": ("xs.who()", "Fish"),
    "empty": ("hs.who()", "Herring"),
    "arguments": ("hs.who(1, *[2], a=3, **{'b': 4})", "Herring1234"),
    "star after keyword": ("hs.who(a=2, *[1])", "Herring12"),
    "lone generator": ("hs.join(str(n) for n in (1, 2))", "1Herring2"),
    "chain": ("hs.same().same().who()", "Herring"),
    "in an argument": ("xs.who(hs.who(xs.kind))", "FishHerringFish"),
    "literal": ("[Cod()].who() + (Cod(), Herring()).who() + {Cod()}.who()", "CodFishCod"),
    "mapping": ("{Cod(): 1}.who() + {1: Herring()}.values().who()", "CodHerring"),
    "generator": ("(Cod() for _ in ()).who()", "Cod"),
    "slice": ("hs[1:].who()", "Herring"),
    "parentheses": ("(hs).who() + (hs.who)() + ((hs) . who) (1)", "HerringHerringHerring1"),
    "after a keyword": ("1 if[Cod()].who()else 0", "1"),
    "comprehension": ("[s.who() for s in [hs].copy() if s.kind]", "['Herring']"),
    "comprehension source": ("{f: xs.kind for f in xs.same()}", "{><>: 'Fish'}"),
    "generator expression": ("next(hs.who(n) for n in [1])", "Herring1"),
    "lambda": ("(lambda: hs.who())()", "Herring"),
    "inferred lambda": ("list(map(lambda s: s.who(), [hs]))", "['Herring']"),
    "sort key": ("sorted([hs], key=lambda s: s.kind)", "[[]]"),
    "lambda default": ("(lambda a=hs.who(): a).__defaults__", "('Herring',)"),
    "bound reference": ("list(map(hs.who, [1, 2]))", "['Herring1', 'Herring2']"),
    "property": ("hs.kind + hs.same().kind.upper()", "HerringHERRING"),
    "renamed": ("hs.named() + (hs + hs).named()", "all Herringall Herring"),
    "Self is cls": ("hs.relay()", "HerringHerringHerring"),
    "walrus": ("(ys := hs).who() + (z := ys.who()) + z", "HerringHerringHerring"),
    "conditional": ("(hs if hs else [Cod()]).who()", "Fish"),
    "short circuit": ("xs and hs.who() or xs.who()", "Herring"),
    "f-string": ("f'{hs.who()} {xs.kind!r:>7} {hs.who()}'", "Herring  'Fish' Herring"),
    "f-string with =": ("f'{hs.who()=} { xs.kind = :>5}'", "hs.who()='Herring'  xs.kind =  Fish"),
    "f-string spec": ("f'{1:0{len(hs.who())}}'", "0000001"),
    "f-string quotes": ("""f"{hs.who('a')} '{{\\"}}' \\t€" """, "Herringa '{\"}' \t€"),
    "f-string nested": ("""f"{xs.who()}{f'{hs.who()}{xs.who()}'}" """, "FishHerringFish"),
    "f-string raw": (r"rf'\d{hs.who()}'", r"\dHerring"),
    "f-string receiver": ("[Cod() for _ in f'{xs.who()}'].who(f'{hs.kind}')", "CodHerring"),
    "f-string joined": ("(f'{xs.who()}'  # one\n 'b'\n f'{hs.who()}')", "FishbHerring"),
    "f-string lines": ("f'''{xs.who()}\\\n{hs.who()}\\\n{xs.who()}'''", "FishHerringFish"),
    "f-string field lines": ("f'''{\nxs.who()}{\nhs\n.who()}'''", "FishHerring"),
    "lines": ("(hs  # a.b )\n  .same()  # (\n  .\n  who  # (\n  (\n1))", "Herring1"),
    "name on its own line": ("(hs\n  .who\n  ())", "Herring"),
    "backslash": ("hs \\\n .who()", "Herring"),
    "after non-ASCII": ("'é🐟' + hs.who('ü') + xs.who()", "é🐟HerringüFish"),
}
if sys.version_info >= (3, 12):
    EXPRESSIONS["f-string same quotes"] = 'f"{hs.who("a")}{f"{xs.who("\\t")}"}"', "HerringaFish\t"
if sys.version_info >= (3, 14):
    EXPRESSIONS["t-string"] = "t'{hs.who()} {xs.kind}'.values", "('Herring', 'Fish')"

STATEMENTS = """
import asyncio, dataclasses, enum
from typing import TypeVar

@hs.tag()
def decorated() -> None: ...
show("decorator", decorated)

def defaults(a: str = hs.who(), *, b: str = xs.kind) -> str:
    return a + b
show("defaults", defaults())

async def waits() -> str:
    return await hs.later() + await (await asyncio.sleep(0, xs)).later()
show("await", asyncio.run(waits()))

def cleans(fail: bool) -> None:
    school: Sequence[Fish] = xs
    try:
        if fail:
            return
        school = hs
    finally:
        show(f"finally {fail}", school.who())
cleans(True)
cleans(False)

def loops() -> None:
    school: Sequence[Fish]
    school = hs
    for n in range(2):
        show(f"loop {n}", school.who())
        school = xs
loops()

class Tank:
    __stock = hs
    label = __stock.who() + xs.kind
    labels = [hs.who() for _ in __stock.who()[:1]]
    def name(self) -> str:
        return self.__stock.who()
show("class body", (Tank.label, Tank.labels, Tank().name()))
show("class namespace", sorted(name for name in vars(Tank) if "swarm" in name))

class Kinds(enum.Enum):
    A = hs.who()
show("enum", list(Kinds))

@dataclasses.dataclass
class Net:
    catch: list[Cod]
    label: str = hs.kind
show("dataclass", Net([]).catch.who() + Net([]).label)

match hs.who():
    case "Herring" if xs.kind == "Fish":
        show("match", hs.kind)
match [hs]:
    case [inner]:
        show("capture", inner.who())

with hs.held() as first, xs.held() as second:
    show("with", first + second)

try:
    raise hs.base()(xs.who())
except hs.base() as error:
    show("except", error)

def gives() -> Iterable[str]:
    yield hs.who()
    yield from[Cod()].who()
show("yield", "".join(gives()))

counts = {"Herring": 1, "Fish": 0}
counts[hs.who()] += 1; del counts[xs.kind]; assert hs.who(), xs.who()
show("targets", counts)

def unannotated(n):
    cods = [Cod()]
    return cods.who(n)
show("unannotated", unannotated(1))

F = TypeVar("F", bound=Herring)
def bounded(school: list[F]) -> str:
    return school.who()
show("type variable", bounded(hs))

def either(school: list[Herring] | set[Cod] | None) -> str:
    if isinstance(school, set):
        return school.who()
    return school.who() if school is not None else ""
def both(school: list[Herring] | set[Cod]) -> str:
    return school.who()
show("union", (either(hs), either({Cod()}), both(hs)))

def early() -> str:
    return late.who()
late = [Cod()]
show("deferred", early())
"""

SEMANTICS = """
from typing import Any, Callable, cast, overload
from unittest import mock
from swarm_types import Swarm, SwarmList, extend, group

log: list[str] = []
def step(name: str) -> list[Herring]:
    log.append(name)
    return hs
step("receiver").who(step("first"), key=step("second"))
step("property").kind
step("reference").who
show("order", log)

def rebinds() -> None:
    for n in range(2):  # The second call takes the faster path.
        school = mine = [Cod()]
        school.grow(school := [])
        show(f"read before arguments {n}", (len(mine), len(school)))

@extend(Cod)
def grow(school: list[Cod], other: list[Cod]) -> None:
    school.append(Cod())
rebinds()

pond: list[Cod] = []
for _ in range(3):
    pond.spawn()
    [pond][0].spawn()
show("own collection", (pond.same() is pond, len(pond)))

class Own(list[Fish]):
    def who(self) -> str:
        return "own"
class Plain(list[Fish]): ...
class Dynamic(list[Fish]):
    def __getattr__(self, name: str) -> Any:
        return lambda: "dynamic"
def ask(school: Collection[Fish]) -> str:
    return school.who() + [school][0].who()[0]
show("own attribute first", [
    ask(each) for each in list[Collection[Fish]](
        [xs, Own(), Plain(), Dynamic(), SwarmList[Cod](), Swarm[Herring](hs), xs]
    )
])

show("swarm without a type", ask(cast(Any, SwarmList)()))

with mock.patch.object(Fish, "who", return_value="mock") as patched:
    show("patched", (ask(xs), patched.call_args))
show("restored", ask(xs))

class Eel(Fish):
    @group(property=True)
    @classmethod
    def kind(cls, school: Collection[Fish]) -> str:
        return str(cast(Any, cls).slippery)
def kind_of(school: Collection[Fish]) -> str:
    return school.kind
try:
    show("failing property", kind_of(SwarmList[Eel]()))
except AttributeError as error:
    show("failing property", error)

def apply_herring(action: Callable[[list[Herring]], str]) -> str:
    return action(hs)
def apply_fish(action: Callable[[list[Fish]], str], unused: int = 0) -> str:
    return action(xs)
class A:
    go = staticmethod(apply_fish)
class B:
    go = staticmethod(apply_herring)
def through(user: A | B) -> str:
    return user.go(lambda school: school.who())
show("lambda for two callables", through(A()))

@overload
def pick(action: Callable[[list[Fish]], int]) -> int: ...
@overload
def pick(action: Callable[[list[Herring]], str]) -> str: ...
def pick(action: Any) -> Any:
    return action([])
show("lambda for an overload", pick(lambda school: school.who()))
"""


@pytest.fixture
def printed(project):
    """Return what main.py prints, having seen that `run` and a build print the same."""

    def run_and_build(files):
        project.write({"app/sea.py": SEA} | {f"app/{name}": text for name, text in files.items()})
        ran = project.swarm_types("run", "app/main.py")
        assert (ran.stderr, ran.returncode) == ("", 0)
        built = project.swarm_types("build", "app", "--out", "dist")
        assert (built.stderr, built.returncode) == ("", 0)
        plain = project.python("dist/app/main.py")
        assert (plain.stdout, plain.stderr) == (ran.stdout, "")
        for name in files:
            source, compiled = (project.root / top / name for top in ("app", "dist/app"))
            assert compiled.read_bytes().count(b"\n") == source.read_bytes().count(b"\n")
        return dict(line.split("=", 1) for line in ran.stdout.splitlines())

    return run_and_build


def test_a_call_compiles_in_any_expression(printed):
    cases = {label.replace("=", "equals"): case for label, case in EXPRESSIONS.items()}
    lines = [f"show({label!r}, {code})\n" for label, (code, _) in cases.items()]
    values = {label: value for label, (_, value) in cases.items()}
    assert printed({"main.py": PRELUDE + "".join(lines)}) == values


def test_a_call_compiles_in_any_statement(printed):
    assert printed({"main.py": PRELUDE + STATEMENTS}) == {
        "decorator": "Herring",
        "defaults": "HerringFish",
        "await": "HerringFish",
        "finally True": "Fish",
        "finally False": "Fish",
        "loop 0": "Fish",
        "loop 1": "Fish",
        "class body": "('HerringFish', ['Herring'], 'Herring')",
        "class namespace": "[]",
        "enum": "[<Kinds.A: 'Herring'>]",
        "dataclass": "CodHerring",
        "match": "Herring",
        "capture": "Herring",
        "with": "HerringFish",
        "except": "'Fish'",
        "yield": "HerringCod",
        "targets": "{'Herring': 2}",
        "unannotated": "Cod1",
        "type variable": "Herring",
        "union": "('Herring', 'Cod', 'Fish')",
        "deferred": "Cod",
    }


def test_the_receiver_is_evaluated_once_and_passed_as_it_is(printed):
    assert printed({"main.py": PRELUDE + SEMANTICS}) == {
        "order": "['receiver', 'first', 'second', 'property', 'reference']",
        "read before arguments 0": "(2, 0)",
        "read before arguments 1": "(2, 0)",
        "own collection": "(True, 6)",
        "own attribute first": (
            "['FishF', 'owno', 'FishF', 'dynamicd', 'CodC', 'HerringH', 'FishF']"
        ),
        "swarm without a type": "FishF",
        "patched": "('mockm', call([><>]))",
        "restored": "FishF",
        "failing property": "type object 'Eel' has no attribute 'slippery'",
        "lambda for two callables": "Fish",
        "lambda for an overload": "Herring",
    }


def test_the_element_class_is_found_wherever_it_is(printed):
    files = {
        "only_typed.py": """
            from __future__ import annotations
            from typing import TYPE_CHECKING
            if TYPE_CHECKING:
                from main import Pet
                from unloaded import Ghost
            def ghosts(school: list[Ghost]) -> str:
                return school.who()
            def pets(school: list[Pet]) -> str:
                return school.who()
        """,
        "unloaded.py": "import sea\nclass Ghost(sea.Fish): ...\n",
        "shop.py": """
            from typing import Generic, NewType, TypeVar
            import sea
            T = TypeVar("T")
            class Shelf:
                class Tin(sea.Fish): ...
                label = [Tin()].who()
            class Boxed(sea.Fish, Generic[T]): ...
            Fresh = NewType("Fresh", sea.Cod)
            def cods() -> list[sea.Cod]: return []
            def tins() -> list[Shelf.Tin]: return []
            def boxes() -> list[Boxed[int]]: return []
            def fresh() -> list[Fresh]: return []
        """,
        "shadows.py": """
            import shop
            class Cod: ...
            sea = Site = getattr = type = None
            def ask(Cod: int = 0, __import__: int = 0) -> str:
                return shop.cods().who()
        """,
        "hen.py": """
            import sea
            class Hen(sea.Fish): ...
            import egg
            at_import = egg.ask([])
            def ask(school: "list[egg.Egg]") -> str:
                return school.who()
        """,
        "egg.py": """
            import hen, sea
            def ask(school: "list[hen.Hen]") -> str:
                return school.who()
            class Egg(sea.Fish): ...
        """,
        "compound_first.py": """
            def ask() -> str:
                from sea import Cod
                cods = [Cod()]
                return cods.who() + f"{cods.kind}"
        """,
        "documented.py": '''
            """The docstring."""
            from __future__ import annotations
            import shop
            label = shop.cods().who()
        ''',
        "main.py": """
            import compound_first, documented, hen, only_typed, shadows, shop
            from sea import Fish, show
            from swarm_types import extend
            show("script runs", "once")
            class Pet(Fish): ...

            def local() -> str:
                class Own(Fish):
                    class Inner(Fish): ...
                own = [Own()]
                def below(Own: str = own.who()) -> str:
                    return Own
                inner = [Own.Inner()].who()
                return own.who() + below() + inner + [own.kind for _ in "a"][0]

            @extend(int)
            def total(numbers: list[int]) -> int:
                return sum(numbers)

            show("TYPE_CHECKING", only_typed.ghosts([]))
            show("in the script", only_typed.pets([]) + [Pet()].who())
            show("never imported", shop.cods().who())
            show("shadowed", shadows.ask())
            show("nested", shop.tins().who() + shop.Shelf.label)
            show("generic", shop.boxes().who())
            show("NewType", shop.fresh().who())
            show("local", local() + local())
            show("cycle", hen.at_import + hen.ask([]))
            show("builtin", [1, 2].total())
            show("no room for a header", compound_first.ask())
            show("docstring", (documented.__doc__, documented.label))
        """,
    }
    found = printed(files)
    assert found == {
        "script runs": "once",
        "TYPE_CHECKING": "Ghost",
        "in the script": "PetPet",
        "never imported": "Cod",
        "shadowed": "Cod",
        "nested": "TinTin",
        "generic": "Boxed",
        "NewType": "Cod",
        "local": "OwnOwnInnerOwn" * 2,
        "cycle": "HenEgg",
        "builtin": "3",
        "no room for a header": "CodCod",
        "docstring": "('The docstring.', 'Cod')",
    }


def test_files_that_mypy_is_kept_out_of_are_compiled(printed, project):
    caller = "import sea\nwrong: int = ''\ndef ask(n=0):\n    return [sea.Cod()].who()\n"
    kept_out = {
        "comment": "# mypy: ignore-errors\n" + caller,
        "type_ignore": "#!/bin/python\n\n# type: ignore\n" + caller,
        "bodies": "# mypy: allow-untyped-defs, no-check-untyped-defs\n" + caller.replace("''", "0"),
        "ignored": caller,
        "silent": caller,
        "skipped": caller,
        "stubbed": caller,
        "by_name": caller,
    }
    config = """
        [tool.mypy]
        exclude = ["by_name", "silent", "skipped"]
        overrides = [
            {module = "ignored", ignore_errors = true},
            {module = "silent", follow_imports = "silent"},
            {module = "skipped", follow_imports = "skip"},
            {module = "bodies", disallow_untyped_defs = true},
        ]
    """
    project.write({"pyproject.toml": config})
    main = f"""
        import importlib, sea
        import comment, type_ignore, bodies, ignored, silent, skipped, stubbed
        for name in {list(kept_out)}:
            sea.show(name, importlib.import_module(name).ask())
    """
    files = {f"{name}.py": text for name, text in kept_out.items()}
    files |= {"main.py": main, "stubbed.pyi": "def ask() -> str: ...\n"}
    assert printed(files) == dict.fromkeys(kept_out, "Cod")


def test_a_file_compiles_however_it_was_saved(printed):
    text = (
        'import sea\nif sea:\n    é = [sea.Cod()]; label = "é" + é.who("ü") + [é][0].kind\n'
        '    label += (é\n        .who(f"""{é.who()}\n"""[:3]))\n'
    )
    one_line = 'import sea; label = "é" + [sea.Cod()].who("ü") + "CodCodCod"'
    saved = {
        "clean": text.encode(),
        "crlf": text.replace("\n", "\r\n").encode(),
        "cr": text.replace("\n", "\r").encode(),
        "bom": text.encode("utf-8-sig"),
        "bom_on_the_line": one_line.encode("utf-8-sig"),
        "bom_and_comment": ("# mypy: ignore-errors\r\n" + text).encode("utf-8-sig"),
        "latin": ("# -*- coding: latin-1 -*-\n" + text).encode("latin-1"),
        "windows": ("#!python\r\n# coding=CP1252\r\n" + text).encode("cp1252"),
        "tabs": text.replace("    ", "\t").encode(),
        "form_feed": ("\f\n# \x1c\u2028\x85\n" + text).encode(),
        "no_last_newline": text.rstrip().encode(),
    }
    main = "".join(f"import {name}; print('{name}=' + ascii({name}.label))\n" for name in saved)
    files = {f"{name}.py": content for name, content in saved.items()}
    assert printed(files | {"main.py": main}) == dict.fromkeys(saved, ascii("éCodüCodCodCod"))
