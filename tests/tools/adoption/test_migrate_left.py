"""What `swarm-types migrate` leaves, and the reason that it gives."""

from argparse import Namespace
from pathlib import Path
from textwrap import dedent, indent

import pytest

from swarm_types_tools.adoption.migrate import main, verify

SIZE = "def size(self): return len(self)"
GETITEM = """\
def __getitem__(self, i):
    found = super().__getitem__({})
    return Shoal(found) if isinstance(i, slice) else found"""
TOTAL = '@staticmethod\ndef total(fishes: "list[Fish]"): return 0'


def cls(header, *body):
    return f"class {header}:\n" + indent("\n".join(body) or "pass", "    ") + "\n"


FISH = cls("Fish")


def shoal(*body, then="", fish=FISH):
    """Return a module in which the body of `Shoal` starts on line 4."""
    return {"sea.py": fish + cls("Shoal(list[Fish])", *body) + then}


def apart(above, *body, **others):
    """Return two modules. The body of `Shoal` starts on line 4."""
    shoal = f"from fish import Fish\n{above}\n" + cls("Shoal(list[Fish])", *body)
    return {"fish.py": FISH, "sea.py": shoal} | {f"{n}.py": text for n, text in others.items()}


METHODS = [
    (shoal("def size(self): return self.limit"), 'it uses the list\'s state "limit"'),
    (shoal("def size(self): self.seen = True"), 'it uses the list\'s state "seen"'),
    (
        shoal("def size(self): return self.__len__()", "def __len__(self): return self.limit"),
        'it uses the list\'s state "limit", through "__len__"',
    ),
    (shoal("def size(self): return super().__len__()"), "super would mean the element class"),
    (shoal("def size(self): return locals()"), "locals() would see other variables"),
    (shoal("def size(self): return lambda self: 1"), 'it binds "self" again'),
    (shoal("def size(self): return f'{self=}'"), 'an f-string prints the name "self"'),
    (
        shoal("def size(self): return self[0].__fins"),
        'Python renames "__fins" after the class that it stands in',
    ),
    (shoal("def size(*args): ..."), "it has no plain self parameter"),
    (
        shoal("def size(self, n=int()): ..."),
        "the call in a default value would run at another time",
    ),
    (
        shoal("def size(self, n=LIMIT): ...", "LIMIT = 1"),
        'its signature uses "LIMIT", which is an attribute of "Shoal"',
    ),
    (
        shoal("def size(self, n=N): ...", fish=FISH + "N = 1\n"),
        '"N" is not defined before "Fish"',
    ),
    (
        shoal('def size(self) -> "Self": ...', then="from typing import Self"),
        '"Self" would mean the element class',
    ),
    (
        shoal("def size(self) -> list[", "    Fish]: ..."),
        "an annotation of several lines would need quotes",
    ),
    (shoal("@cache", SIZE), "@cache may not work on a group method"),
    (shoal("@staticmethod", SIZE), "a staticmethod belongs to the class, not to a list"),
    (shoal("@property", SIZE, "@size.setter", SIZE), "a group property cannot have a setter"),
    (shoal(SIZE, SIZE), "it is defined twice"),
    (shoal(SIZE, "__int__ = size"), "the class body uses it, on line 5"),
    (shoal(f"async {SIZE}", "length = size"), "the class body uses it, on line 5"),
    (
        shoal(SIZE, "length = size", then="Shoal.length([])"),
        'its alias "length" must stay: sea.py:6 looks it up on the class',
    ),
    (shoal(SIZE, then="map(Shoal.size, [])"), "sea.py:5 looks it up on the class"),
    (shoal(SIZE, then="patch('sea.Shoal.size')"), "sea.py:5 looks it up on the class"),
    (shoal(SIZE, then="Old = Shoal\ngetattr(Old, 'size')"), "sea.py:6 looks it up on the class"),
    (shoal(SIZE, then=cls("Big(Shoal)", SIZE)), '"Big" overrides it'),
    (
        shoal(SIZE, then=cls("Big(Shoal)", "def half(self): return super().size() / 2")),
        "sea.py:6 looks it up on the class",
    ),
    (
        shoal(SIZE, then="import typing\n@runtime_checkable\n" + cls("S(typing.Protocol)", SIZE)),
        'the protocol "S" may need it on the class',
    ),
    (
        shoal(SIZE, fish=cls("Fish", '@group(name="size")', "@classmethod", "def n(c, xs): ...")),
        'it would clash with the group method "Fish.n"',
    ),
    (shoal(SIZE, then="@extend(Fish)\ndef size(xs): ..."), 'an extension is named "size"'),
    (apart("N = 1", "def size(self): return N"), '"N" is not visible in fish.py'),
    (
        apart("", "def size(self):", "    global n"),
        "line 5 would mean something else in another module",
    ),
    (
        apart("import time", "def size(self): return time.time()", test="patch('sea.time')"),
        'test.py:1 may replace "time" in sea.py alone',
    ),
]

SUBCLASSES = [
    (
        {"sea.py": cls("Shoal(list)", SIZE)},
        "its base names no element class; write one, as in list[<element class>]",
    ),
    (
        {"sea.py": cls("Shoal(list[str])", SIZE)},
        'its element type "str" is not a class in the given paths',
    ),
    ({"sea.py": cls('Shoal(list["Shoal"])', SIZE)}, "it is a list of its own kind"),
    (
        {"sea.py": FISH + cls("Shoal(list[Fish], Mixin)", SIZE)},
        "its methods may override those of its other base",
    ),
    (
        shoal(SIZE, fish=FISH + "@register\n"),
        "its decorator or metaclass may depend on its methods",
    ),
    (
        shoal(SIZE, then=cls("Big(Shoal, Mixin)")),
        'another base of its subclass "Big" may hide a group method',
    ),
    (shoal(SIZE, then="Mock(spec=Shoal)"), "the mock at sea.py:5 would lose the methods"),
    (shoal(SIZE, then="Shoal = 1"), '"Shoal" is not defined once, at the top level of its module'),
    (
        shoal(SIZE, fish="from typing import Protocol\n" + cls("Fish(Protocol)")),
        'the values of "Fish" need not inherit it',
    ),
    (shoal(SIZE) | {"sea.pyi": ""}, "the stub sea.pyi would go stale"),
    (
        shoal(SIZE, then="SwarmList = swarm_types = None"),
        'both "SwarmList" and "swarm_types" are taken in sea.py',
    ),
    (
        {"sea.py": cls('Shoal(list["Fish"])', SIZE) + "Shoal().size()\n" + FISH},
        '"Shoal" runs before "Fish" exists, and may use it',
    ),
    (
        {"sea.py": "import fish\n" + cls('Shoal(list["fish.Fish"])', SIZE), "fish.py": FISH},
        'sea.py does not import "Fish" by name',
    ),
    (
        {
            "sea.py": FISH
            + 'F = TypeVar("F", bound=Fish)\n'
            + cls("Shoal(list[F])", "__slots__ = ()", SIZE)
        },
        "its __slots__ leave no room for an element type",
    ),
]

HELPERS = [
    (cls("Fish", "@cache", TOTAL), "@cache may not work on a group method"),
    (
        cls("Fish", TOTAL, "def eat(self): self.total([])"),
        "sea.py:4 calls it on one element; write type(self).total there",
    ),
    (
        cls("Fish", TOTAL) + cls("Net", "weigh = Fish.total"),
        "sea.py:5 takes it for a function, and it would become a method",
    ),
    (
        cls("Fish", TOTAL) + cls("Herring(Fish)", "total = 1"),
        '"Herring.total" is neither a static method nor a classmethod',
    ),
    (
        cls("Fish", TOTAL.replace("0", "locals()")),
        "it may read its own variables, and would see one more",
    ),
    (
        "def make():\n" + indent(cls("Fish", TOTAL), "    "),
        '"Fish" is not defined once, at the top level of its module',
    ),
]

NAMES = [
    ("count", 'a list has its own "count", which would hide a group method'),
    ("__total", "Python renames a method that starts with two underscores"),
    ("_repr_html_", "it is named like a hook that a library looks for"),
]


@pytest.fixture
def reasons(tmp_path, monkeypatch, capsys):
    """Return a function that migrates files, none of which may change, and lists the reasons."""
    monkeypatch.chdir(tmp_path)

    def migrate(files):
        for name, text in files.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text)
        assert main(Namespace(paths=["."], diff=False)) == 0
        assert {name: Path(name).read_text() for name in files} == files
        return [line.partition(": ")[2] for line in capsys.readouterr().out.splitlines()[:-1]]

    return migrate


def ids(cases):
    return [reason for _, reason in cases]


@pytest.mark.parametrize(("files", "reason"), METHODS, ids=ids(METHODS))
def test_method_stays_in_its_list_subclass(reasons, files, reason):
    assert reasons(files) == [f"left Shoal.size: {reason}"]


@pytest.mark.parametrize(("files", "reason"), SUBCLASSES, ids=ids(SUBCLASSES))
def test_list_subclass_stays_whole(reasons, files, reason):
    assert reasons(files) == [f"left Shoal: {reason}"]


@pytest.mark.parametrize(("source", "reason"), HELPERS, ids=ids(HELPERS))
def test_static_helper_stays_static(reasons, source, reason):
    assert reasons({"sea.py": source}) == [f"left Fish.total: {reason}"]


@pytest.mark.parametrize(("name", "reason"), NAMES)
def test_name_does_not_suit_a_group_method(reasons, name, reason):
    files = shoal(SIZE.replace("size", name), fish=cls("Fish", TOTAL.replace("total", name)))
    assert reasons(files) == [f"left Fish.{name}: {reason}", f"left Shoal.{name}: {reason}"]


@pytest.mark.parametrize(
    ("member", "bases"),
    [
        ("def __getstate__(self): raise TypeError", "SwarmList[Fish]"),
        (GETITEM.format("i"), "SwarmList[Fish]"),
        (GETITEM.format("i - 1"), "list[Fish], Swarm[Fish]"),
        ("def __getitem__(*args): ...", "list[Fish], Swarm[Fish]"),
        ("def append(self, fish): ...", "list[Fish], Swarm[Fish]"),
        ("def __str__(self): ...", "list[Fish], Swarm[Fish]"),
    ],
)
def test_list_stays_the_base_if_a_slice_would_act_differently(tmp_path, monkeypatch, member, bases):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(verify.Verifier, "sift", lambda self, moves: (moves, []))
    Path("sea.py").write_text(shoal(SIZE, member)["sea.py"])
    main(Namespace(paths=["."], diff=False))
    assert f"class Shoal({bases}):" in Path("sea.py").read_text().splitlines()


def test_two_copies_of_a_module_both_stay(reasons):
    source = cls("Fish", TOTAL)
    files = {"new/sea.py": source, "old/sea.py": source}
    assert reasons(files) == [
        "left Fish.total: old/sea.py has the same module name as new/sea.py; pass only one",
        "left Fish.total: new/sea.py has the same module name as old/sea.py; pass only one",
    ]


def test_files_that_mypy_excludes_count_as_users_and_never_change(reasons):
    files = shoal(SIZE) | {
        "mypy.ini": "[mypy]\nexclude = tests/",
        "tests/sea.py": cls("Fish", TOTAL) + "patch.object(Shoal, 'size')",
        "tests/sample.py": "print 'old'",
    }
    assert reasons(files) == ["left Shoal.size: tests/sea.py:4 looks it up on the class"]


def test_moves_that_mypy_objects_to_stay_and_the_others_go_ahead(project):
    project.write(
        {
            "sea.py": """
            class Fish:
                @staticmethod
                def total(fishes: "list[Fish]") -> int: ...

            class Shoal(list[Fish]):
                def size(self) -> int:
                    return len(self)

                def depth(self) -> int:
                    return 1
            """,
            "net.py": """
            from typing import Protocol
            from sea import Fish, Shoal

            class Deep(Protocol):
                def depth(self) -> int: ...

            deep: Deep = Shoal()

            def unannotated():
                Fish().total([])
            """,
        }
    )
    done = project.swarm_types("migrate", ".")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.splitlines() == [
        'sea.py:3: left Fish.total: mypy would report in net.py: Group method "total" needs a '
        'collection, not one "Fish"; call it on one, as in Swarm[Fish]([item]).total  '
        "[swarm-instance]",
        "sea.py:6: moved Shoal.size to Fish.size",
        "sea.py:9: left Shoal.depth: mypy would report in net.py: Incompatible types in "
        'assignment (expression has type "Shoal", variable has type "Deep")  [assignment]',
        "Moved 1 method, 2 of 20 lines (10.0%); left 2",
        'The migrated code needs swarm-types, and mypy needs plugins = ["swarm_types.mypy"]',
    ]
    assert (project.root / "sea.py").read_text() == dedent("""\
        from swarm_types import Group, SwarmList, group


        class Fish:
            @staticmethod
            def total(fishes: "list[Fish]") -> int: ...

            @group
            @classmethod
            def size(cls, items: "Group[Fish]") -> int:
                return len(items)

        class Shoal(SwarmList[Fish]):
            def depth(self) -> int:
                return 1

            __repr__ = list.__repr__
        """)
