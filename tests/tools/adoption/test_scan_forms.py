"""The forms that `swarm-types scan` suggests: their words, and that they type-check and run."""

import json
import re

SEA = """
    from collections import deque
    from collections.abc import Iterable, Sequence
    from typing import Self
    from swarm_types import Group, Swarm, SwarmList, SwarmSet, extend, group

    def early(fishes: "list[Fish]") -> int:
        return len(fishes)
    class Fish:
        weight = 2
        @staticmethod
        def attack(school: "Sequence[Fish]", armour: int) -> int:
            return len(school) ** 2 - armour
        @classmethod
        def count(cls, school: Iterable[Self]) -> int:
            return len([*school]) * cls.weight
        @group
        @classmethod
        def girth(cls, school: Group[Self]) -> int:
            return -1
    class Scales:
        @staticmethod
        def weigh(fishes: Iterable[Fish]) -> int:
            return sum(fish.weight for fish in fishes)
    def girth(fishes: Sequence[Fish]) -> int:
        return len(fishes) * 10
    class School(list[Fish]):
        @property
        def weight(self) -> int:
            return sum(fish.weight for fish in self)
        def cull(self, kept: int) -> None:
            del self[kept:]
    class Crab:
        legs = 10
    class Bag(set[Crab]):
        def size(self) -> int:
            return len(self)
    class Eel:
        volts = 600
    class Row(tuple[Eel, ...]):
        def front(self) -> int:
            return self[0].volts
    class Ray:
        span = 4
    class Queue(deque[Ray]):
        def back(self) -> int:
            return self.pop().span
    class Net:
        def __init__(self, fishes: list[Fish]) -> None:
            self.fishes = fishes
        def heaviest(self) -> int:
            return max(fish.weight for fish in self.fishes)
"""
HARBOUR = """
    import sea as ocean
    from swarm_types import extend

    def price(fishes: list[ocean.Fish]) -> int:
        return len(fishes) * 5
    class Market:
        @staticmethod
        def tax(fishes: list[ocean.Fish]) -> int:
            return len(fishes) * 3
"""
LATE = """
    from typing import TYPE_CHECKING
    if TYPE_CHECKING:
        from sea import Fish
    def price(fishes: "list[Fish]") -> int:
        return len(fishes) * 7
"""
FILES = {"harbour.py": HARBOUR, "late.py": LATE, "sea.py": SEA}

TAKES = 'takes a collection of "Fish";'
ALLOW = "to allow Swarm[Fish]"
TOO_EARLY = 'it stays: @extend needs "Fish" to exist above it, also at run time  [swarm-function]'


def leaving(cls):
    reason = f'it would have to leave "{cls}", so its calls would change'
    return f"it stays: {reason}  [swarm-static-helper]"


def moved(name, container, element):
    form = f'@groupmethod def {name}(cls, items: "{container}[{element}]")'
    advice = f'move "{name}" to "{element}", as in {form}, and add the base Swarm[{element}]'
    return f'of "{element}"; {advice}  [swarm-subclass]'


MESSAGES = [
    f'harbour.py:4: Function "price" {TAKES} write @extend(ocean.Fish) above it, '
    f"{ALLOW}(fishes).price()  [swarm-function]",
    f'harbour.py:8: Static helper "Market.tax" {TAKES} {leaving("Market")}',
    f'late.py:4: Function "price" {TAKES} {TOO_EARLY}',
    f'sea.py:6: Function "early" {TAKES} {TOO_EARLY}',
    f'sea.py:11: Static helper "Fish.attack" {TAKES} write it as @groupmethod def '
    f"attack(cls, school, ...), {ALLOW}(school).attack(...)  [swarm-static-helper]",
    f'sea.py:14: Classmethod "Fish.count" {TAKES} write it as @group(name="count_all") '
    f"@classmethod def count(cls, school), {ALLOW}(school).count_all()  [swarm-static-helper]",
    f'sea.py:22: Static helper "Scales.weigh" {TAKES} {leaving("Scales")}',
    f'sea.py:24: Function "girth" {TAKES} write @extend(Fish, name="girth_all") above it, '
    f"{ALLOW}(fishes).girth_all()  [swarm-function]",
    'sea.py:26: Class "School" is a list of "Fish"; move "weight" and "cull" to "Fish", as in '
    '@group(name="weight", property=True) @classmethod def weight_all(cls, items: "Group[Fish]"), '
    "and add the base Swarm[Fish]  [swarm-subclass]",
    f'sea.py:34: Class "Bag" is a set {moved("size", "Group", "Crab")}',
    f'sea.py:39: Class "Row" is a collection {moved("front", "Sequence", "Eel")}',
    f'sea.py:44: Class "Queue" is a collection {moved("back", "deque", "Ray")}',
    'sea.py:47: Class "Net" wraps a collection of "Fish"; "heaviest" stays: '
    '"Net" needs __iter__ and __len__ to become a swarm  [swarm-wrapper]',
    "13 findings in 3 files; 18 of 65 lines (27.7%) could move to group methods",
]

MAIN = """
    import harbour
    from sea import Bag, Crab, Eel, Fish, Queue, Ray, Row, School
    from swarm_types import SwarmList

    fishes = SwarmList[Fish]([Fish(), Fish(), Fish()])
    print(fishes.price(), fishes.attack(1), fishes.count_all(), fishes.girth_all(), fishes.girth())
    school = School(fishes)
    school.cull(2)
    print(school.weight, Bag([Crab()]).size(), Row([Eel()]).front(), Queue([Ray()]).back())
"""


def findings(project):
    return json.loads(project.swarm_types("scan", "--format=json", ".").stdout)["findings"]


def on_one_line(project):
    return " ".join(word for name in FILES for word in (project.root / name).read_text().split())


def pattern_of(form):
    """A form leaves out the other parameters, and the annotation that a helper has already."""
    if form.startswith("@extend"):
        return re.escape(f"{form} def ")
    return re.escape(form.removesuffix(")").removesuffix(", ...")) + "[:,)]"


def test_suggested_forms_type_check_and_run(project):
    project.write(FILES)
    assert project.swarm_types("scan", ".").stdout.splitlines() == MESSAGES
    moves = [move for finding in findings(project) for move in finding["moves"]]
    patterns = [pattern_of(move["form"]) for move in moves if move["form"]]
    patterns += [re.escape(f", {one}):") for one in re.findall(r"the base (\S+)", str(MESSAGES))]
    before = on_one_line(project)

    assert project.swarm_types("migrate", ".").returncode == 0
    after = on_one_line(project)
    counts = [(len(re.findall(one, before)), len(re.findall(one, after))) for one in patterns]
    assert counts == [(0, 1)] * 13
    left = [move["name"] for finding in findings(project) for move in finding["moves"]]
    assert left == [move["name"] for move in moves if move["reason"]]

    project.write({"main.py": MAIN})
    assert project.mypy("--strict", ".") == []
    ran = project.python("main.py")
    assert (ran.stdout, ran.stderr) == ("15 8 6 30 -1\n4 1 600 4\n", "")


def test_move_that_only_mypy_rejects_has_a_reason_and_no_form(project):
    sea = """
        from deep import Deep
        class Fish: ...
        class Shoal(list[Fish]):
            def depth(self) -> int: return len(self)
        deep: Deep = Shoal()
    """
    deep = "from typing import Protocol\nclass Deep(Protocol):\n    def depth(self) -> int: ..."
    project.write({"sea.py": sea, "deep.pyi": deep})
    reason = (
        "mypy would report in sea.py: Incompatible types in assignment "
        '(expression has type "Shoal", variable has type "Deep")  [assignment]'
    )
    (found,) = findings(project)
    assert found["message"] == f'Class "Shoal" is a list of "Fish"; "depth" stays: {reason}'
    assert found["moves"] == [
        {"name": "depth", "line": 4, "lines": 1, "form": None, "reason": reason}
    ]


def test_without_libcst_a_finding_has_a_reason_and_no_form(project, environment):
    python = environment(borrows=lambda name: not name.startswith("libcst")).python
    project.write({"sea.py": "class Fish: ...\ndef size(fishes: list[Fish]): return len(fishes)"})
    done = project.run(python, "-m", "swarm_types_tools", "scan", "sea.py")
    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout.splitlines() == [
        f'sea.py:2: Function "size" {TAKES} it stays: only the extra "migrate" can tell if it '
        "moves; install that  [swarm-function]",
        "1 finding in 1 file; 0 of 2 lines (0.0%) could move to group methods",
    ]


def test_query_set_that_would_go_gives_way_to_a_swarm_manager(project):
    source = """
        from django.db import models
        class Orders(models.QuerySet):
            def paid(self): return self.filter(is_paid=True)
        class Order(models.Model):
            objects = Orders.as_manager()
    """
    config = "[mypy]\nno_site_packages = true\nignore_missing_imports = true"
    project.write({"shop.py": source, "mypy.ini": config})
    assert [finding["message"] for finding in findings(project)] == [
        'Class "Orders" is a query set of "Order"; move "paid" to "Order", as in @groupmethod '
        "def paid(cls, rows), and use a SwarmManager in place of the class"
    ]


def test_both_forms_for_a_call_on_a_plain_collection_run(project):
    source = """
        from typing import Self
        from swarm_types import Group, Swarm, extend, group
        class Fish:
            @group(name="size", property=True)
            @classmethod
            def size_all(cls, school: Group[Self]) -> int:
                return len(school)
            @group
            @classmethod
            def attack(cls, items: Group[Self]) -> int:
                return 2 * items.size
        @extend(Fish)
        def price(school: Group[Fish]) -> int:
            return 5 * len(school)
        items = [Fish(), Fish()]
        print(items.attack())
        print(items.price())
    """
    project.write({"sea.py": source})
    lines = project.swarm_types("scan", "sea.py").stdout.splitlines()
    needs = 'of "Fish" on a plain collection needs compiling; call it on'
    assert lines == [
        f'sea.py:11: Group method "size" {needs} Swarm(items, of=cls), '
        "or as cls.size_all(items)  [swarm-plain-call]",
        f'sea.py:16: Group method "attack" {needs} Swarm[Fish](items), '
        "or as Fish.attack(items, ...)  [swarm-plain-call]",
        f'sea.py:17: Group method "price" {needs} Swarm[Fish](items), '
        "or as price(items, ...)  [swarm-plain-call]",
        "3 findings in 1 file; 0 of 17 lines (0.0%) could move to group methods",
    ]
    viewed = direct = source
    for line in lines[:-1]:
        name, swarm, call = re.search(r'"(\w+)".* it on (.*), or as (.*)  ', line).groups()
        viewed = viewed.replace(f"items.{name}", f"{swarm}.{name}")
        direct = re.sub(rf"items\.{name}(\(\))?", call.replace(", ...", ""), direct)
    project.write({"viewed.py": viewed, "direct.py": direct})
    assert project.mypy("--strict", "viewed.py", "direct.py") == []
    assert [project.python(name).stdout for name in ("viewed.py", "direct.py")] == ["4\n10\n"] * 2


def test_long_lists_private_names_coroutines_and_calls_on_one_element(project):
    source = """
        class Fish:
            @staticmethod
            async def stop(fishes: "list[Fish]") -> int: return len(fishes)
            @staticmethod
            def __size(fishes: "list[Fish]") -> int: return len(fishes)
            @staticmethod
            def rest(fishes: "list[Fish]") -> int: return len(fishes)
            def halt(self) -> int: return self.rest([self])
        class School(list[Fish]):
            def a(self): return print(self)
            def b(self): return len(self)
            def c(self): return len(self)
            def d(self): return len(self)
    """
    project.write({"sea.py": source})
    assert project.swarm_types("scan", "sea.py").stdout.splitlines()[:-1] == [
        f'sea.py:3: Static helper "Fish.stop" {TAKES} write it as @groupmethod async def '
        f"stop(cls, fishes), {ALLOW}(fishes).stop()  [swarm-static-helper]",
        f'sea.py:5: Static helper "Fish.__size" {TAKES} it stays: Python renames a method that '
        "starts with two underscores  [swarm-static-helper]",
        f'sea.py:7: Static helper "Fish.rest" {TAKES} it stays: it is called on one element; '
        "write Fish.rest there  [swarm-static-helper]",
        'sea.py:9: Class "School" is a list of "Fish"; move "a", "b" and 2 more to "Fish", as in '
        "@groupmethod def a(cls, items), and add the base Swarm[Fish]  [swarm-subclass]",
    ]


def test_a_new_base_keeps_a_type_variable_or_a_forward_reference(project):
    source = """
        from typing import TypeVar
        E = TypeVar("E", bound="Eel")
        class Early(list["Fish"]):
            def a(self) -> int: return len(self)
        class Fish: ...
        class Eel: ...
        class Bounded(set[E]):
            def b(self) -> int: return len(self)
    """
    main = "from sea import *\nprint(Early([Fish()]).a(), Bounded[Eel]().b(), Bounded({Eel()}).b())"
    project.write({"sea.py": source, "main.py": main})
    lines = project.swarm_types("scan", "sea.py").stdout.splitlines()[:-1]
    assert [line.partition(" the base ")[2] for line in lines] == [
        'Swarm["Fish"], with a classmethod __element_type__ that returns Fish  [swarm-subclass]',
        "Swarm[E], with a classmethod __element_type__ that returns Eel  [swarm-subclass]",
    ]
    project.swarm_types("migrate", "sea.py")
    assert re.findall(r"class (.*Swarm.*):", (project.root / "sea.py").read_text()) == [
        'Early(list["Fish"], Swarm["Fish"])',
        "Bounded(set[E], Swarm[E])",
    ]
    assert (project.mypy("--strict", "."), project.python("main.py").stdout) == ([], "1 0 1\n")


def test_extend_names_the_class_only_in_a_way_that_runs(project):
    guarded = "import typing\nif typing.TYPE_CHECKING:\n    from sea.fish import Fish\n"
    absent = '@extend needs "Fish" to exist above it, also at run time'
    cases = {
        "a": ("from sea.fish import Fish as F", "'list[F]'", "@extend(F)"),
        "b": ("import sea.fish", "list[sea.fish.Fish]", "@extend(sea.fish.Fish)"),
        "c": ("import sea", "list[sea.Fish]", "@extend(sea.Fish)"),
        "d": ("from sea.fish import *", "'list[Fish]'", "@extend(Fish)"),
        "e": ("import sea\nfrom sea import Fish", "'list[Fish]'", "@extend(Fish)"),
        "f": (f"import other\n{guarded}", "'list[Fish]'", absent),
        "g": (f"from math import *\n{guarded}", "'list[Fish]'", absent),
        "h": (
            "import sea",
            "'list[sea.Fish]'",
            '"sea.Fish" may not exist yet when the def runs; import it by name',
        ),
    }
    files = {
        f"{name}.py": f"{imports}\ndef {name}(xs: {annotation}): return len(xs)"
        for name, (imports, annotation, _) in cases.items()
    }
    package = {"sea/__init__.py": "from .fish import Fish", "sea/fish.py": "class Fish: ..."}
    project.write(files | package | {"other.py": guarded})
    moves = [finding["moves"][0] for finding in findings(project)]
    assert [move["form"] or move["reason"] for move in moves] == [row[2] for row in cases.values()]
