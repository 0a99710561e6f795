"""`swarm-types explain`: which method each call runs, or why the elements decide."""

import json

SHOP = """
    from typing import Self
    from swarm_types import Group, extend, groupmethod

    class Invoice:
        @groupmethod
        def total(cls, rows: Group[Self]) -> int:
            return 0

        @groupmethod
        def twice(cls, rows: Group[Self]) -> int:
            return [*rows, *rows].total()

    class Note(Invoice):
        @groupmethod
        def total(cls, rows: Group[Self]) -> int:
            return 1

    class Draft(Invoice): ...

    class Unmarked(Draft):
        @classmethod
        def total(cls, rows: Group[Self]) -> int:
            return 2

    @extend(float)
    def mean(numbers: Group[float]) -> float:
        return 0

    @extend(int, overrides=mean)
    def whole_mean(numbers: Group[int]) -> float:
        return 0
"""
TYPED = """
    import os, sys
    from typing import Generic, TypeVar
    import shop
    from swarm_types import SwarmList
    T = TypeVar("T", bound=shop.Invoice)

    class Repo(Generic[T]):
        rows: list[T]
        total = 0
        def balance(self) -> int:
            return self.rows.total() + self.total + SwarmList[shop.Note]().total()

    [shop.Unmarked()].total(), [shop.Note()].total()
    [1.5].mean()
    if sys.platform == "plan9":
        print(Repo[shop.Note]().total, [shop.Draft()].total())
"""
LOOSE = """
    from typing import Any
    import absent  # type: ignore

    def ask(rows, loose: list[Any], number: int):
        rows.total(), rows.other(), absent.total
        loose.total()
        number.total()
        if not isinstance(number, int):
            rows.mean()
"""


def test_each_call_is_listed_with_its_method_and_the_overrides_that_it_passes_over(project):
    project.write({"shop.py": SHOP, "typed.py": TYPED})
    done = project.swarm_types("explain", "--check", ".")
    assert done.stdout.splitlines() == [
        'shop.py:11: "total" runs Invoice.total or an override, as the element type is "cls"',
        'typed.py:11: "total" runs Invoice.total, as the element type is "Invoice", '
        "and passes over Note.total, Unmarked.total",
        'typed.py:13: "total" runs Unmarked.total, as the element type is "Unmarked"',
        'typed.py:13: "total" runs Note.total, as the element type is "Note"',
        'typed.py:14: "mean" runs shop.mean, as the element type is "float", '
        "and passes over shop.whole_mean",
        'typed.py:16: "total" runs Invoice.total, as the element type is "Draft", '
        "and passes over Unmarked.total",
        "6 calls on plain collections; the elements decide 0",
    ]
    assert (done.stderr, done.returncode) == ("", 0)


def test_check_fails_if_the_elements_decide_and_each_call_says_why(project):
    project.write({"shop.py": SHOP, "loose.py": LOOSE})
    done = project.swarm_types("explain", "--check", "loose.py")
    decided = "is decided by the elements, as"
    assert done.stdout.splitlines() == [
        f'loose.py:5: "total" {decided} the receiver is "Any"',
        f'loose.py:6: "total" {decided} the receiver is "list[Any]", which names no element class',
        f'loose.py:7: "total" {decided} mypy finds no such group method for "int"',
        f'loose.py:9: "mean" {decided} mypy does not check this code',
        "4 calls on plain collections; the elements decide 4",
    ]
    assert (done.stderr, done.returncode) == ("", 1)


def test_typed_code_for_another_platform_has_its_declared_type(project):
    whole = """
        import sys
        assert sys.platform == "plan9", "it needs Plan 9"
        from shop import Draft
        def ask(rows: list[Draft]) -> int:
            return rows.total()
    """
    method = """
        import sys
        if sys.platform == "plan9":
            import shop as store
            from shop import Draft
        class Desk:
            if sys.platform == "plan9":
                def ask(self, rows: "list[Draft]", more: "set[store.Note]") -> int:
                    return rows.total() + more.total()
    """
    project.write({"shop.py": SHOP, "whole.py": whole, "method.py": method})
    done = project.swarm_types("explain", "--format=json", "whole.py", "method.py")
    found = [(call["file"], call["element"]) for call in json.loads(done.stdout)["calls"]]
    assert found == [("method.py", "Draft"), ("method.py", "Note"), ("whole.py", "Draft")]


def test_json_has_the_calls_of_a_file_behind_a_stub(project):
    main = "import shop\ndef ask(rows):\n    return [shop.Draft()].total() + rows.total()\n"
    project.write({"shop.py": SHOP, "app/main.py": main, "app/main.pyi": ""})
    done = project.swarm_types("explain", "--format", "JSON", "app")
    place = {"file": "app/main.py", "line": 3, "name": "total"}
    assert json.loads(done.stdout)["calls"] == [
        place
        | {"decided_by": "type", "element": "Draft", "method": "Invoice.total"}
        | {"passes_over": ["Unmarked.total"], "reason": 'the element type is "Draft"'},
        place
        | {"decided_by": "elements", "element": None, "method": None}
        | {"passes_over": [], "reason": 'the receiver is "Any"'},
    ]
    assert done.returncode == 0


def test_a_file_that_cannot_be_compiled_fails_the_command(project):
    project.write({"broken.py": "(\n", "fine.py": ""})
    done = project.swarm_types("explain", "broken.py", "fine.py")
    assert (done.stderr.startswith("broken.py:"), done.returncode) == (True, 2)
