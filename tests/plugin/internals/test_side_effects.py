"""The plugin changes nothing that is not a group call, and survives what users write."""

import shutil
from importlib.util import find_spec

import pytest

NAMES = "count", "total", "name", "render", "get", "a_long_name_that_invites_a_suggestion"
GROUPS = "from swarm_types import group\nclass Fish:\n" + "".join(
    f"    @group\n    @classmethod\n    def {name}(cls, school: frozenset['Fish']) -> None: ...\n"
    for name in NAMES
)
SETTINGS = """
[[tool.mypy.overrides]]
module = "{skipped}.*"
follow_imports = "skip"
[tool.django-stubs]
django_settings_module = "conf"
"""


def with_and_without(project, *arguments, others=(), skipped="IPython"):
    """Return mypy's output with our plugin first, with it last, and without it.

    `skipped` is a large package that a library imports only if it happens to be installed.
    """
    outputs = []
    orders = [["swarm_types.mypy", *others], [*others, "swarm_types.mypy"]][: 1 + bool(others)]
    for plugins in [*orders, list(others)]:
        config = f"[tool.mypy]\nplugins = {plugins}\n"
        project.write({"pyproject.toml": config + SETTINGS.format(skipped=skipped)})
        outputs.append(project.mypy(*arguments))
    return outputs


@pytest.mark.parametrize(
    "package",
    [
        "packaging",
        pytest.param("rich", marks=pytest.mark.slow),
        pytest.param("prompt_toolkit", marks=pytest.mark.slow),
    ],
)
def test_output_on_a_real_package_is_the_same(project, package):
    shutil.copytree(find_spec(package).submodule_search_locations[0], project.root / package)
    # Each module imports the group methods, so that they are known before it is checked.
    for path in (project.root / package).rglob("*.py"):
        path.write_bytes(path.read_bytes() + b"\nimport groups\n")
    project.write({"groups.py": GROUPS})
    # These flags report on most lines, so that a changed type would show.
    flags = "--strict", "--disallow-any-expr", "--warn-unreachable"
    ours, plain = with_and_without(project, *flags, package)
    assert len(plain) > 50
    assert ours == plain


UNRELATED = """
    import enum, os, types
    from collections.abc import Collection
    from typing import Any, Literal, Protocol, Self, TypedDict, TypeVar
    import groups, lazy

    class Named(Protocol):
        name: str
    class Counts(Protocol):
        def count(self) -> int: ...
    class Dynamic:
        def __getattr__(self, name: str) -> int: return 0
        def __setattr__(self, name: str, value: int) -> None: ...
    class DynamicList(list[groups.Fish]):
        def __getattr__(self, name: str) -> int: return 0
    class Meta(type):
        def count(cls) -> int: return 0
    class Counted(metaclass=Meta): ...
    class Row(TypedDict):
        total: int
    class Plain:
        totals = 1
        def inside(self) -> Self:
            self.total
            super().render()
            return self
        @classmethod
        def above(cls) -> None:
            cls.total
            super().total
    Unknown: Any
    class Murky(Unknown): ...
    T = TypeVar("T", bound=Plain)
    C = TypeVar("C", int, str)

    def protocols(fishes: list[groups.Fish], plain: Plain, dynamic: Dynamic) -> None:
        a: Named = fishes
        b: Named = plain
        c: Named = dynamic
        d: Named = os
        e: Counts = Counted
        f: Counts = plain

    def narrowing(x: object, y: Plain | str, fishes: set[groups.Fish], t: T) -> None:
        if hasattr(x, "render"):
            reveal_type(x.render)
        if hasattr(y, "count"):
            reveal_type(y)
        else:
            reveal_type(y)
        if hasattr(fishes, "total"):
            reveal_type(fishes.total)
        else:
            reveal_type(fishes)
        if hasattr(t, "total"):
            reveal_type(t.total)
        if hasattr(os, "render"):
            reveal_type(os.render)
        match y:
            case Plain(total=found):
                reveal_type(found)

    def getters(dynamic: Dynamic, fishes: DynamicList, module: types.ModuleType) -> None:
        reveal_type((dynamic.total, fishes.total, module.render, lazy.render, Murky().total))
        dynamic.total = "text"
        del dynamic.name
        reveal_type((Counted.count(), Murky.total))

    async def misses(
        x: object, p: Plain | None, row: Row, t: T, c: C, k: type[Plain] | type[int],
        one: Literal[1], pair: tuple[int, str],
    ) -> None:
        Plain().total
        Plain().total = 1
        Plain.render
        os.render
        os.path.get
        x.a_long_name_that_invites_a_suggestions
        x.a_long_name_that_invites_a_suggestion
        p.total()
        row.total
        t.name
        c.count
        k.get
        one.name
        pair.render
        misses.name
        None.get
        text().count
        reveal_type(row.get("total"))

    async def text() -> str: return ""
"""


def test_protocols_narrowing_getattr_and_suggestions_are_the_same(project):
    lazy = "def __getattr__(name: str) -> bytes: ..."
    project.write({"groups.py": GROUPS, "lazy.pyi": lazy, "main.py": UNRELATED})
    ours, plain = with_and_without(project, "--warn-unreachable", "main.py")
    assert any('maybe "totals"?' in line for line in plain)
    assert ours == plain


@pytest.mark.slow
def test_beside_the_plugins_of_pydantic_and_django_in_either_order(project):
    project.write(
        {
            "conf.py": "INSTALLED_APPS = ['shop']",
            "shop/__init__.py": "",
            "shop/models.py": """
                from typing import Self
                from django.db import models
                from swarm_types import Group, group

                class Order(models.Model):
                    name = models.CharField(max_length=9)

                    @group(name="get")
                    @classmethod
                    def get_all(cls, orders: Group[Self]) -> list[str]:
                        return [order.name for order in orders]
            """,
            "main.py": """
                from typing import Self
                import pydantic
                from shop.models import Order
                from swarm_types import Group, Swarm, group

                class Fish(pydantic.BaseModel, extra="forbid"):
                    weight: int

                    @group
                    @classmethod
                    def heavy(cls, school: Group[Self]) -> bool:
                        return any(fish.weight for fish in school)

                Fish.model_construct(wait=1)
                Order.objects.filter(nme="typo")
                a: None = Order.objects.get().name
                b: None = Swarm[Order](Order.objects.all()).get()
                c: None = Swarm[Fish]([]).heavy()
            """,
        }
    )
    project.env["PYTHONPATH"] = str(project.root)
    others = "pydantic.mypy", "mypy_django_plugin.main"
    first, last, without = with_and_without(project, "main.py", others=others, skipped="rich")
    assert first == last
    assert first[:-2] == without[:-2]
    assert [line.split(":")[1] for line in first if ": error: " in line] == [
        "14",
        "15",
        "16",
        "17",
        "18",
    ]
    assert ["list[str]" in first[-2], '"bool"' in first[-1]] == [True, True]


BROKEN = """
    from typing import *
    from swarm_types import *
    from nowhere import Lost, lost

    T = TypeVar("T")
    Ts = TypeVarTuple("Ts")
    P = ParamSpec("P")

    class A(Lost):
        @group
        @classmethod
        def untyped(cls, xs): ...
        @group
        @classmethod
        def stars(*args, **kwargs): ...
        @group
        @classmethod
        def nothing(): ...
        @group()
        @classmethod
        def undefined(cls, xs: Missing[Self]) -> Missing: ...
        @group("x", 3, nme=1)
        @classmethod
        def arguments(cls, xs: Group[Self]) -> None: ...
        @group(**lost)
        @classmethod
        def unpacked(cls, xs: Group[Self]) -> None: ...
        @group
        @classmethod
        @lost
        def opaque(cls, xs: Group[Self]) -> None: ...
        @group(property=True)
        @classmethod
        def variadic(cls, *xs: Unpack[Ts]) -> tuple[Unpack[Ts]]: ...
        @group
        @classmethod
        def spec(cls, f: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T: ...
        @group
        @classmethod
        def twice(cls, xs: Group[Self]) -> None: ...
        @group
        @classmethod
        def twice(cls, xs: int) -> None: ...
        @overload
        @group
        @classmethod
        def lone(cls, xs: Group[Self]) -> None: ...
        @group
        @property
        def getter(self) -> int: ...
        @getter.setter
        def getter(self, value: int) -> None: ...
        @group
        class Inner: ...
        assigned = group(3)
        called = group()

    class B(A):
        untyped = 3
        twice: None
        class stars: ...
    class C(B, A, B): ...
    class D(A, B): ...
    class Loop(Swarm["Loop"], Loop): ...
    class Bare(SwarmList): ...
    class Many(Swarm[T], Generic[T, Unpack[Ts]]): ...
    class Tup(tuple[A, A], Swarm[A]): ...
    class Row(TypedDict):
        @group
        @classmethod
        def m(cls, xs: Group[Self]) -> None: ...
    Tree = Union[A, list["Tree"]]

    @extend
    def e1(xs: list[A]) -> None: ...
    @extend()
    def e2(xs: list[A]) -> None: ...
    @extend(Lost, overrides=lost)
    def e3(xs: list[A]) -> None: ...
    @extend(*lost)
    def e4(xs: list[A]) -> None: ...
    @extend(B, overrides=e5)
    def e5(xs): ...
    @extend(A)
    def e6(*xs: Unpack[Ts]) -> None: ...
    @extend(B, overrides=e6)
    def e7(xs: Missing) -> None: ...
    @extend(A)
    @group
    def e8(xs: list[A]) -> None: ...
    extend(A)(lambda xs: 1)
    extend(A)()
    group(*lost)

    Swarm(); Swarm(*lost); Swarm(**lost); Swarm[A](of=3); Swarm(3, of=3); Swarm[A, A]([])
    Swarm[Missing]([]); SwarmList(of=lost); Swarm([], of=list[3]); Bare(); Many[A, int]()
    Tup(); Loop(); SwarmList[Tree](); SwarmList[Never](); Swarm([], of=Row); each().x(); each(3).x
"""
RECEIVERS = "list[A]", "Swarm[B]", "set[C]", "Swarm[D] | None", "Tree", "Tup", "tuple[()]", "Bare"
RECEIVERS += "tuple[A, *tuple[B, ...]]", "Many[A, int]", "list[type[A]]", "list[Never]", "A", "Loop"
CALLED = "untyped stars nothing undefined opaque variadic spec twice lone getter m e5 e6 e7 e8"


def test_broken_code_never_crashes_mypy(project):
    uses = "".join(
        f"    def use{number}(xs: {receiver}) -> None:\n"
        + "".join(
            f"        xs.{name}(1); each(xs).{name}(); xs.{name} += 1; del xs.{name}\n"
            for name in CALLED.split()
        )
        for number, receiver in enumerate(RECEIVERS)
    )
    # A base class that blocks analysis would hide the rest, so those get a run of their own.
    blockers = "class C(B, A, B)", "class Loop("
    milder = "".join(
        line for line in BROKEN.splitlines(True) if not line.strip().startswith(blockers)
    )
    project.write({"blocked.py": BROKEN + uses, "main.py": milder + uses})
    assert any("Duplicate base class" in line for line in project.mypy("blocked.py"))
    lines = project.mypy("--show-traceback", "main.py")
    last = len((project.root / "main.py").read_text().splitlines())
    assert any(line.startswith(f"main.py:{last - len(CALLED.split())}:") for line in lines)
    assert not [line for line in lines if "INTERNAL ERROR" in line or "Traceback" in line]
