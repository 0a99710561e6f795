"""Dropped classes, deep hierarchies and large collections."""

import gc
import subprocess
import sys
import tracemalloc
import weakref
from collections import deque
from types import ModuleType
from typing import TypeVar

import pytest

from swarm_types import Swarm, SwarmList, SwarmSet, common_class, each, extend, group, menu

E = TypeVar("E")


class Shoal(deque[E], Swarm[E]): ...


def new_fish(base=object):
    class Fish(base):
        @group
        @classmethod
        def who(cls, school):
            return cls

    return Fish


def use_and_drop_classes():
    fish = new_fish(new_fish())

    class School(SwarmList[fish]): ...

    extend(fish, name="extra")(lambda school: None)
    for swarm in Swarm[fish]([]), SwarmList(of=fish), SwarmSet[fish](), Shoal[fish](), School():
        assert swarm.who() is common_class([fish()], bound=object)
        assert [item.name for item in menu(swarm)] == ["extra", "who"]
    return weakref.ref(fish), weakref.ref(fish.__base__), weakref.ref(School)


def test_dropped_classes_are_freed():
    references = [reference for _ in range(20) for reference in use_and_drop_classes()]
    gc.collect()
    assert [reference() for reference in references] == [None] * 60


def test_dropped_classes_leave_no_entries_behind():
    def objects_after(rounds):
        for _ in range(rounds):
            use_and_drop_classes()
        gc.collect()
        gc.collect()
        return len(gc.get_objects())

    settled = objects_after(50)
    assert objects_after(500) - settled < 100


def test_hierarchy_500_deep():
    classes = [new_fish()]
    for depth in range(499):
        classes.append(new_fish(classes[-1]) if depth % 2 else type("Plain", (classes[-1],), {}))
    assert [Swarm[cls]([]).who() for cls in classes] == classes
    assert common_class([classes[-1](), classes[250]()], bound=classes[0]) is classes[250]


def test_view_of_ten_million_elements_allocates_next_to_nothing():
    class Krill(new_fish()):
        @group
        @classmethod
        def size(cls, school):
            return sum(1 for _ in school)

        def weight(self):
            return 1

    krill = [Krill()] * 10_000_000
    assert Swarm[Krill]([]).size() == 0
    tracemalloc.start()
    view = Swarm[Krill](krill)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 20_000
    assert sys.getsizeof(view) <= 64
    assert view.size() == sum(each(view).weight()) == 10_000_000
    assert common_class(view, bound=object) is Krill


def test_runtime_imports_only_the_standard_library_and_typing_extensions():
    program = (
        "import sys; before = set(sys.modules); import swarm_types, swarm_types._compiled;"
        "new = {name.partition('.')[0] for name in set(sys.modules) - before};"
        "print(sorted(new - sys.stdlib_module_names))"
    )
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed == "['swarm_types', 'typing_extensions']\n"


@pytest.mark.parametrize("container", [SwarmList, Shoal])
def test_classes_of_a_module_go_when_it_is_freed_or_runs_again(container):
    module = sys.modules["short_lived"] = ModuleType("short_lived")
    references = []
    for _ in range(2):
        exec("class Fish: ...", vars(module))
        references.append(weakref.ref(type(container[module.Fish]())))
    gc.collect()
    assert [reference() is None for reference in references] == [True, False]
    del module, sys.modules["short_lived"]
    gc.collect()
    assert references[1]() is None
