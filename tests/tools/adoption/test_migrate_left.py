"""What `swarm-types migrate` leaves, and the reason that it gives."""

from argparse import Namespace
from pathlib import Path
from textwrap import dedent, indent

import pytest

from swarm_types_tools.adoption.migrate import main

SIZE = "def size(self): return len(self)"
TOTAL = '@staticmethod\ndef total(fishes: "list[Fish]"): return len(fishes)'
COUNT = "def size(fishes: list[Fish]): return len(fishes)"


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


def size(parameters="", result="len(self)"):
    return f"def size(self{parameters}): return {result}, len(self)"


DEFAULT = "a default value would be evaluated at another time"
ON_CLASS = '{} takes "size" from the class, or overrides it'
MOCK = "{} may replace it with a mock"
CLASH = 'another group method has the name "size"'
DECORATED = 'a decorator of "Fish" may replace it, or wrap its methods'
LATE = cls('Shoal(list["Fish"])', SIZE)
NO_LIBRARIES = {"mypy.ini": "[mypy]\nno_site_packages = true"}
OURS = "from swarm_types import SwarmList, extend, group\n"

METHODS = [
    (
        apart("", "def size(self):", "    '>>> Shoal().size()'", "    return len(self)"),
        "a doctest ties it to its module",
    ),
    (
        {
            "fish.py": FISH,
            "deep/__init__.py": "",
            "deep/sea.py": "from fish import Fish\n"
            + cls("Shoal(list[Fish])", "def size(self):", "    from . import a", "    len(self)"),
        },
        "a relative import ties it to its package",
    ),
    (shoal(size(result="vars()")), "vars() would see other variables"),
    (shoal(SIZE, fish="from functools import cache\n@cache\n" + FISH), DECORATED),
    (
        shoal(SIZE, fish=cls("Base", "def __init_subclass__(c): vars(c)") + cls("Fish(Base)")),
        'a metaclass or __init_subclass__ of "Fish" may read its methods',
    ),
    (
        shoal(SIZE, then="patch.dict(sys.modules, {'sea': fake})"),
        'sea.py:5 may replace the module of "Shoal" with a mock',
    ),
    (
        {"sea.py": f"{LATE}{FISH}patch('sea.Fish')"},
        'sea.py:5 may mock "Fish", on which the method would be looked up',
    ),
    (
        {
            "sea.py": f"import typing\nif typing.TYPE_CHECKING: from main import Fish\n{LATE}",
            "main.py": f"import sea\n{FISH}",
        },
        'sea.py does not always import "Fish" by name at run time',
    ),
    (shoal(SIZE, then="TARGET = 'sea.Shoal.size'"), MOCK.format("sea.py:5")),
    (shoal(SIZE, then="getattr(Shoal, input())"), ON_CLASS.format("sea.py:5")),
    (
        shoal(SIZE, then="import pydantic\nCatch = Shoal | None") | NO_LIBRARIES,
        "pydantic may read the annotation at sea.py:6, and would convert a swarm",
    ),
    (
        apart("import statistics", size(result="statistics.mean"), statistics="import fish"),
        '"statistics" cannot safely be imported in fish.py',
    ),
    (shoal(size(result="warn(stacklevel=2)"), "old = size"), "the class body uses it, on line 5"),
    (
        shoal(SIZE, then=cls("Flock(list)") + cls("Zoo(Shoal, Flock)")),
        '"Zoo" joins two collection classes, so two element classes',
    ),
    (shoal(size(result="locals()")), "locals() would see other variables"),
    (shoal(size(result="__class__")), '"__class__" would mean something else in the element class'),
    (shoal(size(result="f'{self=}'")), 'an f-string may print the name "self"'),
    (
        shoal(size(result="self[0].__fins")),
        'Python renames "__fins" after the class that it stands in',
    ),
    (shoal(size(': "Shoal"')), 'it has an annotation for "self"'),
    (shoal(size(", n=object()")), DEFAULT),
    (shoal(size(", n=LIMITS[0]"), fish="LIMITS = [1]\n" + FISH), DEFAULT),
    (shoal(size(", n=Fish.limit"), fish=FISH + "Fish.limit = 1\n"), DEFAULT),
    (shoal(size(", n=LIMIT"), "LIMIT = 1"), 'its signature uses "LIMIT", an attribute of "Shoal"'),
    (shoal(size(", n=N"), fish=FISH + "N = 1\n"), '"N" is not defined before "Fish"'),
    (
        shoal(size(', other: "Self"'), then="from typing import Self"),
        '"Self" would mean something else in the element class',
    ),
    (
        shoal("def size(self) -> typing.Self: return self[:1]", fish="import typing\n" + FISH),
        '"Self" would mean something else in the element class',
    ),
    (shoal("@cache", SIZE), "@cache may not work on a group method"),
    (shoal("@cached_property", SIZE), "@cached_property may not work on a group method"),
    (shoal(SIZE, "x = 1", SIZE), "the class body uses it, on line 4"),
    (shoal(SIZE, "__int__ = size"), "the class body uses it, on line 5"),
    (shoal(f"async {SIZE}", "length = size"), "the class body uses it, on line 5"),
    (
        shoal(SIZE, "length = size", then="Shoal.length([])"),
        'sea.py:6 takes "length" from the class, or overrides it',
    ),
    (shoal(SIZE, then="getattr(Shoal, 'size')"), ON_CLASS.format("sea.py:5")),
    (shoal(SIZE, then="Shoal.size([])"), ON_CLASS.format("sea.py:5")),
    (shoal(SIZE, then="Old = Shoal\nOld.size([])"), ON_CLASS.format("sea.py:6")),
    (shoal(SIZE, then="def f(x): type(x).size(x)"), ON_CLASS.format("sea.py:5")),
    (
        shoal(SIZE, then=cls("Big(Shoal)", "def half(self): return super().size() / 2")),
        ON_CLASS.format("sea.py:5"),
    ),
    (shoal(SIZE, then="patch('sea.Shoal.size')"), MOCK.format("sea.py:5")),
    (shoal(SIZE, then="mocker.patch.object(one, 'size', autospec=True)"), MOCK.format("sea.py:5")),
    (
        shoal("@property", SIZE, then="with raises(AttributeError): shoal.size = 1"),
        "sea.py:6 may count on an AttributeError from the property",
    ),
    (
        shoal(
            SIZE,
            fish=OURS + cls("Fish", '@group(name="size")', "@classmethod", "def n(c, xs): ..."),
        ),
        CLASH,
    ),
    (shoal(SIZE, then=f"{OURS}@extend(Fish)\ndef size(xs): ..."), CLASH),
    (
        shoal(SIZE, then=OURS + cls("Net(SwarmList[Fish])")),
        '"Net" would gain the attribute "size", by which code may tell it from "Shoal"',
    ),
    (apart("N = 1", size(result="N")), '"N" cannot safely be imported in fish.py'),
    (
        apart("", "def size(self):", "    global n", "    n = len(self)"),
        "`global` ties it to its module",
    ),
    *(
        (
            apart("import time", size(result="time.time()"), test=patch),
            'test.py:1 may replace "time" in sea.py alone',
        )
        for patch in (
            *("patch('sea.time')", "patch.object(module, 'time')", "module.time = fake"),
            *("monkeypatch.setattr(module, 'time', fake)", "patch.multiple(module, time=fake)"),
        )
    ),
    (
        {"sea.py": FISH + cls("Shoal(list[Fish], Mixin)", SIZE)},
        '"Shoal" has code from elsewhere, which may hide a group method',
    ),
    (
        shoal(SIZE, then=cls("Big(Shoal, Mixin)")),
        '"Big" has code from elsewhere, which may hide a group method',
    ),
    (
        shoal(SIZE, then="@register\n" + cls("Big(Shoal)")),
        'a decorator or __init_subclass__ of "Big" may read its methods',
    ),
    (
        shoal(SIZE, fish="def logged(cls): vars(cls)\n@logged\n" + FISH),
        DECORATED,
    ),
    (
        shoal(SIZE, then="Mock(spec=Shoal)"),
        'sea.py:5 may mock "Shoal", and the mock would lose the methods',
    ),
    (
        shoal(SIZE, then=cls("Order(Model, arbitrary_types_allowed=True)", "items: 'Shoal'")),
        "pydantic may read the annotation at sea.py:5, and would convert a swarm",
    ),
    (
        shoal(SIZE, then="Shoal[Fish]()"),
        'sea.py:5 gives "Shoal" a subscript, which a swarm would refuse',
    ),
    (shoal(SIZE, then="del Shoal"), '"Shoal" must be defined once, at the top level of its module'),
    (
        shoal(SIZE, then="Swarm = swarm_types = None"),
        'both "Swarm" and "swarm_types" are taken in sea.py',
    ),
    (
        {"sea.py": cls('Shoal(list["Fish"])', SIZE) + "def f(): Shoal().size()\nf()\n" + FISH},
        'it may be called during the import, before "Fish" exists',
    ),
    (
        {
            "sea.py": "from typing import TYPE_CHECKING\nif TYPE_CHECKING: import fish\n"
            + cls('Shoal(list["fish.Fish"])', SIZE),
            "fish.py": FISH,
        },
        'sea.py does not always import "Fish" by name at run time',
    ),
    *(
        (
            {
                "sea.py": FISH
                + 'from typing import TypeVar\nF = TypeVar("F", bound=Fish)\n'
                + cls("Shoal(list[F])", inside, SIZE)
                + after
            },
            f'sea.py:{line} needs exactly "Shoal", and a subscript would make a subclass',
        )
        for line, inside, after in [
            (8, "pass", "assert type(Shoal[Fish]()) is Shoal\n"),
            (5, "def __eq__(self, other): return self.__class__ == other.__class__", ""),
            (5, "def __eq__(self, other): return isinstance(other, type(self))", ""),
            (5, "def __init__(self): type(self).latest = self", ""),
        ]
    ),
    (
        {"sea.py": FISH + cls("Shoal", "fishes: list[Fish]", "def size(self): [*self.fishes]")},
        '"Shoal" needs __iter__ and __len__ to become a swarm',
    ),
]

STAYING = [
    ("def other(self): return self.limit", 'it uses the state "limit"'),
    ("def other(self): return super().__len__()", "it calls super()"),
    ("def other(self): return self", "it does nothing with the elements"),
    ("@staticmethod\ndef other(): ...", "it belongs to the class, not to a collection"),
    ("@register\ndef other(self): len(self)", "it has the decorator @register"),
    ("def other(self): print(self.other)", "it is passed as a callback"),
]

HELPERS = [
    (f"def tag(cls): ...\n@tag\n{FISH}{COUNT}", f"size: {DECORATED}"),
    (
        cls("Fish", TOTAL) + "Fish.total.label = 'Total'",
        "Fish.total: sea.py:4 may set an attribute on it, which a classmethod refuses",
    ),
    (
        COUNT.replace("list[Fish]", '"list[Fish]"') + f"\n{FISH}",
        'size: @extend needs "Fish" to exist above it, also at run time',
    ),
    (cls("Fish", "@cache", TOTAL), "Fish.total: @cache may not work on a group method"),
    (
        cls("Fish", TOTAL, "def eat(self): self.total([])"),
        "Fish.total: it is called on one element; write Fish.total there",
    ),
    (cls("Fish", f"{TOTAL}, locals()"), "Fish.total: locals() would see other variables"),
    (
        cls("Fish", TOTAL.replace("total", "__total")),
        "Fish.__total: Python renames a method that starts with two underscores",
    ),
    (
        FISH + cls("Scales", TOTAL),
        'Scales.total: it would have to leave "Scales", so its calls would change',
    ),
    (
        OURS + cls("Fish", TOTAL) + cls("Net(SwarmList[Fish])") + "KEYS = ['total']",
        'Fish.total: "Net" would gain the attribute "total", which sea.py:7 may ask for',
    ),
    (
        OURS + FISH + cls("Net(SwarmList[Fish])") + COUNT.replace("size", "read"),
        'read: "Net" would gain the attribute "read", which a library may ask for',
    ),
    (
        OURS + FISH + cls("Net(SwarmList[Fish])", "def __getattr__(self, name): ...") + COUNT,
        'size: "Net" would gain the attribute "size", and it looks attributes up by name',
    ),
    (
        f"{FISH}if input():\n    {COUNT}",
        'size: "size" must be defined once, at the top level of its module',
    ),
]


@pytest.fixture
def reasons(tmp_path, monkeypatch, capsys, warm_cache):
    """Return a function that migrates files, none of which may change, and lists the reasons."""
    monkeypatch.chdir(tmp_path)

    def migrate(files, paths=(".",)):
        for name, text in files.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text)
        assert main(Namespace(config_file=None, paths=list(paths), diff=False)) == 0
        assert {name: Path(name).read_text() for name in files} == files
        return [line.partition(": ")[2] for line in capsys.readouterr().out.splitlines()[:-1]]

    return migrate


def ids(cases):
    return [reason for _, reason in cases]


@pytest.mark.parametrize(("files", "reason"), METHODS, ids=ids(METHODS))
def test_method_stays_in_its_list_subclass(reasons, files, reason):
    assert reasons(files) == [f"left Shoal.size: {reason}"]


@pytest.mark.parametrize(("method", "reason"), STAYING, ids=ids(STAYING))
def test_the_other_methods_of_a_reported_class_have_their_reasons(reasons, method, reason):
    assert reasons(shoal("@cache", SIZE, method))[1:] == [f"left Shoal.other: {reason}"]


@pytest.mark.parametrize(("source", "reason"), HELPERS, ids=ids(HELPERS))
def test_helper_stays_as_it_is(reasons, source, reason):
    assert reasons({"sea.py": source}) == [f"left {reason}"]


def test_method_of_a_container_or_a_protocol_stays(reasons):
    deep = "from typing import Protocol\n" + cls("Deep(Protocol)", "def depth(self): ...")
    others = "def sort(self): return len(self)", "def depth(self): return len(self)"
    assert reasons(shoal("@cache", SIZE, *others, then=deep))[1:] == [
        "left Shoal.sort: it is part of the interface of a container",
        "left Shoal.depth: a protocol has its name",
    ]


def test_call_on_a_plain_collection_is_left(reasons):
    source = f"{OURS}{FISH}@extend(Fish)\n{COUNT}\n[Fish()].size()"
    assert reasons({"sea.py": source}) == ["left the call of size: it needs compiling"]


def test_extension_stays_if_its_class_may_not_exist_yet(reasons):
    source = 'import fish\ndef size(fishes: "list[fish.Fish]"): return len(fishes)'
    assert reasons({"fish.py": FISH, "sea.py": source}) == [
        'left size: "fish.Fish" may not exist yet when the def runs; import it by name'
    ]


def test_element_outside_the_given_paths_does_not_change(reasons):
    assert reasons(apart("", SIZE), ["sea.py"]) == [
        'left Shoal.size: "Fish" is not in the given paths'
    ]


def test_of_two_siblings_only_the_first_becomes_a_swarm(folder):
    net = cls("Net(list[Fish])", SIZE.replace("size", "haul"))
    assert folder.migrate(shoal(SIZE, then=net)) == [
        "sea.py:4: moved Shoal.size to Fish.size",
        'sea.py:6: left Net.haul: "Shoal" would gain the attribute "haul", by which code may tell '
        'it from "Net"',
    ]
    assert Path("sea.py").read_text().endswith(net)


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("size", shoal(SIZE, then="dispatch('weighed', size)")),
        ("size", shoal(SIZE, then="Mock(return_value=Shoal())")),
        ("size", shoal(SIZE, then="Catch = Shoal | None  # No field of a pydantic model.")),
        ("size", shoal(size(", other: list[\nFish]"))),
        ("size_all", shoal(SIZE, then="hasattr(anything, 'size')")),
        ("size", shoal(size(", n=60 * 60, top=float('inf')", "vars(self[0]), 'self-test n='"))),
        ("size", shoal(SIZE, fish="def tag(cls: type) -> type[object]: ...\n@tag\n" + FISH)),
        (
            "size",
            {"sea.py": f"import re\nre.compile('')\n{LATE}" + cls("Fish", "def re(f): f.size()")},
        ),
    ],
)
def test_code_that_only_looks_risky_moves(folder, name, files):
    (line,) = folder.migrate(files)
    assert line.partition(": ")[2] == f"moved Shoal.size to Fish.{name}"


def test_an_error_that_mypy_reports_already_stops_no_move(project):
    project.write(shoal("def size(self) -> int: return len(self)", then="Shoal().size(1)"))
    assert project.swarm_types("migrate", ".").stdout.startswith("sea.py:4: moved Shoal.size")


def test_an_import_without_types_hides_no_new_one(project):
    project.write({"pyproject.toml": "[tool.mypy]\nno_site_packages = true"})
    project.write(shoal(SIZE, then="import missing"))
    assert project.swarm_types("migrate", ".").stdout.splitlines()[0] == (
        "sea.py:4: left Shoal.size: mypy would report in sea.py: Cannot find implementation or "
        'library stub for module named "swarm_types"  [import-not-found]'
    )


def test_tests_that_nobody_has_named_count_as_users(reasons):
    files = shoal(SIZE) | {"tests/test_sea.py": cls("Big(Shoal)", SIZE)}
    path = Path("tests", "test_sea.py")
    assert reasons(files, ["sea.py"]) == [f"left Shoal.size: {ON_CLASS.format(f'{path}:1')}"]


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
    assert reasons(files) == ["left Shoal.size: tests/sea.py:4 may replace it with a mock"]


def test_moves_that_mypy_objects_to_stay_and_the_others_go_ahead(project):
    project.write(
        {
            "sea.py": """
            class Fish: ...

            class Shoal(list[Fish]):
                def size(self) -> int:
                    return len(self)

                def depth(self) -> int:
                    return len(self)
            """,
            "deep.pyi": """
            from typing import Protocol

            class Deep(Protocol):
                def depth(self) -> int: ...
            """,
            "net.py": """
            from deep import Deep
            from sea import Shoal

            def unannotated():
                deep: Deep = Shoal()
            """,
        }
    )
    done = project.swarm_types("migrate", ".")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.splitlines()[:3] == [
        "sea.py:4: moved Shoal.size to Fish.size",
        "sea.py:7: left Shoal.depth: mypy would report in net.py: Incompatible types in "
        'assignment (expression has type "Shoal", variable has type "Deep")  [assignment]',
        "Moved 1 method, 2 of 13 lines (15.4%); left 1",
    ]
    assert (project.root / "sea.py").read_text() == dedent("""\
        from swarm_types import Group, Swarm, groupmethod


        class Fish:
            @groupmethod
            def size(cls, items: "Group[Fish]") -> int:
                return len(items)

        class Shoal(list[Fish], Swarm[Fish]):
            def depth(self) -> int:
                return len(self)
        """)
