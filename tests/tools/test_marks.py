"""The commands take `@groupmethod` and `@groupproperty` for what `@group` marks."""

SEA = """
    from typing import TYPE_CHECKING, Self
    import swarm_types
    from swarm_types import Group, groupmethod, groupproperty as read

    class Fish:
        @groupmethod
        def who(cls, school: Group[Self]) -> str:
            return cls.__name__

        @swarm_types.groupmethod
        def skipped(cls, school: list[Self]) -> str:
            if not TYPE_CHECKING:
                return school.who()
            return ""

        @read
        def kind(cls, school: list[Self]) -> str:
            if not TYPE_CHECKING:
                return school.who()
            return ""

    class Herring(Fish): ...
"""


def test_self_is_cls_in_compiled_code_that_mypy_skips(project):
    main = "from sea import Herring\nfish = [Herring()]\nprint(fish.skipped(), fish.kind)"
    project.write({"sea.py": SEA, "main.py": main})
    done = project.swarm_types("run", "main.py")
    assert (done.stdout, done.stderr) == ("Herring Herring\n", "")


HELPERS = """
from typing import Self

from swarm_types import Group, groupmethod, groupproperty


class Fish:
    weight = 1

    @groupmethod
    def total(cls, school: Group[Self]) -> int:
        return sum(fish.weight for fish in school)

    @groupproperty
    def most(cls, school: list["Fish"]) -> int:
        return max(fish.weight for fish in school)

    @classmethod
    def least(cls, school: list["Fish"]) -> int:
        return min(fish.weight for fish in school)
"""


def test_scan_lists_only_the_classmethod_that_has_no_mark(project):
    project.write({"sea.py": HELPERS})
    assert project.swarm_types("scan", "sea.py").stdout.splitlines()[:-1] == [
        'sea.py:18: Classmethod "Fish.least" takes a collection of "Fish"; write it as '
        "@groupmethod def least(cls, school), to allow Swarm[Fish](school).least()  "
        "[swarm-static-helper]"
    ]
