"""Built code names a library's classes and methods so that it outlasts a compatible upgrade."""

import re

import pytest

CORE = """
    from collections.abc import Iterable
    from typing import Self
    from swarm_types import group, groupmethod

    class Invoice:
        @groupmethod
        def who(cls, rows: Iterable[Self]) -> str:
            return cls.__name__

        @group(name="total")
        @classmethod
        def _total_of(cls, rows: Iterable[Self]) -> str:
            return f"total of {cls.__name__}"

        class Line:
            @groupmethod
            def who(cls, rows: Iterable[Self]) -> str:
                return cls.__name__

    class Bill(Invoice): ...
    class Reminder(Bill): ...

    def bills() -> list[Bill]:
        return []
"""
CHECKING = "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    "
LAZY = f"""{CHECKING}from ._core import Bill
__all__ = ["Bill"]
def __getattr__(name: str) -> object:
    if name != "Bill":
        raise AttributeError(name)
    return __import__(f"{{__name__}}._core", fromlist=["_"]).Bill
"""
DECLARED = "\nrows: list['Bill'] = []\nfor _ in 1, 2:\n    print(rows.who())\n"
INFERRED = "from LIB.api import bills\nfor _ in 1, 2:\n    print(bills().who())\n"
PASSED_ON = "from ._core import Bill"
ALIAS = "from . import _core\nRow = _core.Bill"
OFFERED = "from ._core import Bill as Bill"

# Each case has a library of its own: its `__init__`, more of its `api`, the caller, and the name.
CASES = {
    "imported": (PASSED_ON, "", f"from LIB import Bill{DECLARED}", "LIB:Bill"),
    "starred": (PASSED_ON, "", f"from LIB import *{DECLARED}", "LIB:Bill"),
    "lazy": (LAZY, "", f"from LIB import Bill{DECLARED}", "LIB:Bill"),
    "aliased": (ALIAS, "", f"from LIB import Row as Bill{DECLARED}", "LIB:Row"),
    "for_checking": ("", OFFERED, f"{CHECKING}from LIB.api import Bill{DECLARED}", "LIB.api:Bill"),
    "attribute": ("", OFFERED, f"from LIB import api\nBill = api.Bill{DECLARED}", "LIB.api:Bill"),
    "public": (PASSED_ON, PASSED_ON, INFERRED, "LIB:Bill"),
    "public_by_star": ("from ._core import *", "", INFERRED, "LIB:Bill"),
    "public_and_lazy": (LAZY, "", INFERRED, "LIB:Bill"),
}


def named_in(path):
    return ":".join(re.search(r"\.Site\('who', '([\w.]+)', '([\w.]+)'", path.read_text()).groups())


def write_library(project, name, init, api=""):
    files = {"__init__": init, "_core": CORE, "api": f"from ._core import bills as bills\n{api}"}
    project.write({f"{name}/{module}.py": text for module, text in files.items()})


def move_core(project, library):
    folder = project.root / library
    (folder / "_core.py").rename(folder / "_models.py")
    for file in folder.glob("*.py"):
        file.write_text(file.read_text().replace("_core", "_models"))


def build(project, *paths):
    done = project.swarm_types("build", *paths, "--out", "out")
    assert done.returncode == 0, done.stderr


def printed(project, script):
    done = project.python("-B", f"out/{script}", env=project.env | {"PYTHONPATH": "."})
    return (done.stdout + done.stderr).splitlines()


def test_a_class_is_named_as_the_source_names_it_or_else_by_its_public_path(project):
    for case, (init, api, caller, _) in CASES.items():
        write_library(project, f"lib_{case}", init, api)
        project.write({f"{case}.py": caller.replace("LIB", f"lib_{case}")})
    build(project, *(f"{case}.py" for case in CASES))
    for case, (*_, name) in CASES.items():
        assert named_in(project.root / f"out/{case}.py") == name.replace("LIB", f"lib_{case}")
        move_core(project, f"lib_{case}")
        assert printed(project, f"{case}.py") == ["Bill", "Bill"], case


def test_a_name_that_a_package_has_only_for_checking_is_not_used(project):
    write_library(project, "billing", f"{CHECKING}from ._core import Bill")
    project.write({"main.py": INFERRED.replace("LIB", "billing")})
    build(project, "main.py")
    assert named_in(project.root / "out/main.py") == "billing._core:Bill"
    assert printed(project, "main.py") == ["Bill", "Bill"]


def test_a_package_calls_on_its_own_class_before_it_has_exported_it(project):
    write_library(project, "billing", "from . import early\nfrom ._core import Bill")
    project.write(
        {"billing/early.py": INFERRED.replace("LIB", "billing"), "main.py": "import billing"}
    )
    build(project, "main.py", "billing")
    assert printed(project, "main.py") == ["Bill", "Bill"]


def test_another_package_of_a_namespace_is_named_by_its_public_path(project):
    write_library(project, "acme/billing", "from ._core import Invoice")
    project.write(
        {
            "acme/billing/api.py": "from . import _core\nlines: list[_core.Invoice.Line] = []",
            "acme/shop/__init__.py": "from acme.billing.api import lines\nlines.who()",
            "pyproject.toml": "[tool.mypy]\nexplicit_package_bases = true",
        }
    )
    build(project, "acme")
    assert named_in(project.root / "out/acme/shop/__init__.py") == "acme.billing:Invoice.Line"


def test_a_class_that_has_no_public_path_is_found_again_among_its_instances(project):
    write_library(project, "billing", "")
    fill = "def filled() -> list[Bill]:\n    return [Reminder()]\n"
    project.write(
        {
            "billing/api.py": f"from ._core import Bill, Reminder\n{fill}",
            "main.py": INFERRED.replace("bills", "filled").replace("LIB", "billing"),
        }
    )
    build(project, "main.py")
    move_core(project, "billing")
    assert printed(project, "main.py") == ["Bill", "Bill"]


@pytest.mark.parametrize(
    ("before", "after"), [("_total_of", "_sum"), ("_total_of", "total"), ("total", "_sum")]
)
def test_a_method_is_named_by_its_group_name(project, before, after):
    main = "from billing import Bill\nrows = [Bill()]\nfor _ in 1, 2, 3:\n    print(rows.total())"
    project.write({"billing.py": CORE.replace("_total_of", before), "main.py": main})
    build(project, "main.py")
    assert "_total_of" not in (project.root / "out/main.py").read_text()
    project.write({"billing.py": CORE.replace("_total_of", after)})
    assert printed(project, "main.py") == ["total of Bill"] * 3
