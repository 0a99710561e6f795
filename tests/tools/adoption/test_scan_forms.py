"""The forms that `swarm-types scan` suggests: their words, and that they type-check and run."""

import json
import re
import textwrap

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
    class Bag(set[Fish]):
        def size(self) -> int:
            return len(self)
    class Row(tuple[Fish, ...]):
        def front(self) -> int:
            return self[0].weight
    class Queue(deque[Fish]):
        def back(self) -> int:
            return self.pop().weight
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

G = "@group @classmethod def"
TAKES = 'takes a collection of "Fish";'
ALLOW = "to allow Swarm[Fish]"


def moved(name, annotation):
    return f'@group(name="{name}") @classmethod def {name}_all(cls, items: {annotation})'


BASE = "and add the base Swarm[Fish]  [swarm-subclass]"
MESSAGES = [
    f'harbour.py:4: Function "price" {TAKES} write @extend(ocean.Fish) above it, '
    f"{ALLOW}(fishes).price()  [swarm-function]",
    f'harbour.py:8: Static helper "Market.tax" {TAKES} make it a function, and write '
    f"@extend(ocean.Fish) above it, {ALLOW}(fishes).tax()  [swarm-static-helper]",
    f'late.py:4: Function "price" {TAKES} move it to "Fish" as {G} price_all(cls, fishes), '
    f"{ALLOW}(fishes).price_all()  [swarm-function]",
    f'sea.py:6: Function "early" {TAKES} move it to "Fish" as {G} early(cls, fishes), '
    f"{ALLOW}(fishes).early()  [swarm-function]",
    f'sea.py:11: Static helper "Fish.attack" {TAKES} write it as {G} attack(cls, school, ...), '
    f"{ALLOW}(school).attack(...)  [swarm-static-helper]",
    f'sea.py:14: Classmethod "Fish.count" {TAKES} write it as @group(name="count_all") '
    f"@classmethod def count(cls, school), {ALLOW}(school).count_all()  [swarm-static-helper]",
    f'sea.py:22: Static helper "Scales.weigh" {TAKES} move it to "Fish" as {G} weigh(cls, fishes), '
    f"{ALLOW}(fishes).weigh()  [swarm-static-helper]",
    f'sea.py:24: Function "girth" {TAKES} write @extend(Fish, name="girth_all") above it, '
    f"{ALLOW}(fishes).girth_all()  [swarm-function]",
    'sea.py:26: Class "School" is a list of "Fish"; move "weight" and "cull" to "Fish", as in '
    '@group(name="weight", property=True) @classmethod def weight_all(cls, items: "Group[Fish]"), '
    + BASE,
    'sea.py:32: Class "Bag" is a set of "Fish"; move "size" to "Fish", as in '
    f"{moved('size', 'Group[Fish]')}, {BASE}",
    'sea.py:35: Class "Row" is a collection of "Fish"; move "front" to "Fish", as in '
    f"{moved('front', 'Sequence[Fish]')}, {BASE}",
    'sea.py:38: Class "Queue" is a collection of "Fish"; move "back" to "Fish", as in '
    f"{moved('back', 'deque[Fish]')}, {BASE}",
    'sea.py:41: Class "Net" wraps a collection of "Fish"; move "heaviest" to "Fish", as in '
    f"{moved('heaviest', 'Group[Fish]')}, and pass self.fishes for items  [swarm-wrapper]",
    "13 findings in 3 files; 28 of 59 lines (47.5%) could move to group methods",
]

MAIN = """
    import harbour
    from sea import Bag, Fish, Net, Queue, Row, School
    from swarm_types import SwarmList

    fishes = SwarmList[Fish]([Fish(), Fish(), Fish()])
    print(fishes.price(), fishes.tax(), fishes.price_all(), fishes.early(), fishes.attack(1))
    print(fishes.count_all(), fishes.weigh(), fishes.girth_all(), fishes.girth())
    school = School(fishes)
    school.cull(2)
    print(school.weight, Bag(fishes).size(), Row(fishes).front(), Queue(fishes).back())
    print(Fish.heaviest_all(Net(fishes).fishes))
"""


def follow(finding, move, files):
    """Take a two-line function out of `files`, and return it in the form that `move` gives."""
    lines, at = files[finding["file"]], move["line"] - 1
    head, body = lines[at].strip(), lines[at + 1].strip()
    first = at - lines[at - 1].lstrip().startswith("@")
    lines[first : at + 2] = [""] * (at + 2 - first)
    if move["form"].startswith("@extend"):
        return f"{move['form']}\n{head}\n    {body}\n"
    decorators, new_head = re.fullmatch(r"(.*) (def .*?)(?:, \.\.\.)?\)", move["form"]).groups()
    rest = re.match(r"def \w+\((?:cls, )?\w+(.*)", head)[1]
    body = re.sub(r"\bself(\.fishes)?", "items", body)
    return f"{decorators.replace(' @', chr(10) + '@')}\n{new_head}{rest}\n    {body}\n"


def test_suggested_forms_type_check_and_run(project):
    project.write(FILES)
    assert project.swarm_types("scan", ".").stdout.splitlines() == MESSAGES

    files = {name: (project.root / name).read_text().splitlines() for name in FILES}
    sea, methods = files["sea.py"], ""
    for finding in json.loads(project.swarm_types("scan", "--format=json", ".").stdout)["findings"]:
        lines, at = files[finding["file"]], finding["line"] - 1
        if base := re.search(r"add the base (\S+)", finding["message"]):
            lines[at] = lines[at].replace("):", f", {base[1]}):")
        for move in finding["moves"]:
            code = follow(finding, move, files)
            if code.startswith("@extend"):
                lines.append(code)
            else:
                methods += textwrap.indent(code, "    ")
    sea[sea.index("class Fish:")] += f"\n{methods}"
    for name, lines in files.items():
        text = re.sub(r"(?m)^class .*:$", r"\g<0>\n    pass", "\n".join(lines))
        project.write({name: f"from __future__ import annotations\n{text}\n"})
    project.write({"main.py": MAIN})

    assert project.mypy("--strict", ".") == []
    ran = project.python("main.py")
    assert (ran.stdout, ran.stderr) == ("15 9 21 3 8\n6 6 30 -1\n4 3 2 2\n2\n", "")
    assert project.swarm_types("scan", ".").returncode == 0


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
            async def halt(self) -> int: return await self.stop([self])
        class School(list[Fish]):
            def a(self): return print(self)
            def b(self): return len(self)
            def c(self): return len(self)
            def d(self): return len(self)
    """
    project.write({"sea.py": source})
    assert project.swarm_types("scan", "sea.py").stdout.splitlines()[:-1] == [
        f'sea.py:3: Static helper "Fish.stop" {TAKES} write it as @group @classmethod async def '
        "stop(cls, fishes), and call it on the class, not on one element, "
        f"{ALLOW}(fishes).stop()  [swarm-static-helper]",
        f'sea.py:5: Static helper "Fish.__size" {TAKES} write it as {G} _size(cls, fishes), '
        f"{ALLOW}(fishes)._size()  [swarm-static-helper]",
        'sea.py:7: Class "School" is a list of "Fish"; move "a", "b" and 2 more to "Fish", as in '
        f'@group(name="a") @classmethod def a_all(cls, items), {BASE}',
    ]


def test_a_new_base_keeps_a_type_variable_or_a_forward_reference(project):
    source = """
        from typing import TypeVar
        F = TypeVar("F", bound="Fish")
        class Early(list["Fish"]):
            def a(self) -> int: return len(self)
        class Fish: ...
        class Bounded(set[F]):
            def b(self) -> int: return len(self)
    """
    project.write({"sea.py": source})
    lines = project.swarm_types("scan", "sea.py").stdout.splitlines()[:-1]
    assert [line.partition(" the base ")[2] for line in lines] == [
        'Swarm["Fish"], with a classmethod __element_type__ that returns Fish  [swarm-subclass]',
        "Swarm[F], with a classmethod __element_type__ that returns Fish  [swarm-subclass]",
    ]
    followed = """
        from typing import Self, TypeVar
        from swarm_types import Group, Swarm, group
        F = TypeVar("F", bound="Fish")
        class Early(list["Fish"], Swarm["Fish"]):
            @classmethod
            def __element_type__(cls) -> "type[Fish]": return Fish
        class Fish:
            @group
            @classmethod
            def a(cls, items: Group[Self]) -> int: return len(items)
        class Bounded(set[F], Swarm[F]): ...
        print(Early([Fish()]).a(), Bounded[Fish]().a())
    """
    project.write({"sea.py": followed})
    assert (project.mypy("--strict", "sea.py"), project.python("sea.py").stdout) == ([], "1 0\n")


def test_extend_names_the_class_only_in_a_way_that_runs(project):
    guarded = "import typing\nif typing.TYPE_CHECKING:\n    from sea.fish import Fish\n"
    cases = {
        "a": ("from sea.fish import Fish as F", "F", "@extend(F)"),
        "b": ("import sea.fish", "sea.fish.Fish", "@extend(sea.fish.Fish)"),
        "c": ("import sea", "sea.Fish", "@extend(sea.Fish)"),
        "d": ("from sea.fish import *", "Fish", "@swarm_types.extend(Fish)"),
        "e": ("import sea\nfrom sea import Fish", "Fish", "@extend(Fish)"),
        "f": (f"import other\n{guarded}", "Fish", "@group @classmethod def f(cls, xs)"),
        "g": (f"from math import *\n{guarded}", "Fish", "@group @classmethod def g(cls, xs)"),
    }
    files = {
        f"{name}.py": f"{imports}\ndef {name}(xs: 'list[{element}]'): return len(xs)"
        for name, (imports, element, _) in cases.items()
    }
    package = {"sea/__init__.py": "from .fish import Fish", "sea/fish.py": "class Fish: ..."}
    project.write(files | package | {"other.py": guarded})
    found = json.loads(project.swarm_types("scan", "--format=json", ".").stdout)["findings"]
    assert [each["moves"][0]["form"] for each in found] == [form for *_, form in cases.values()]
