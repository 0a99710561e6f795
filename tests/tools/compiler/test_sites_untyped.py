"""Half-typed code: where mypy has no type or a wrong one, under `run` and after `build`."""

from textwrap import dedent

import pytest

SHOP = """
    from typing import Self
    from swarm_types import Group, groupmethod, groupproperty

    class Invoice:
        @groupmethod
        def total(cls, rows: Group[Self]) -> str:
            return cls.__name__

        @groupproperty
        def size(cls, rows: Group[Self]) -> str:
            return f"{len(rows)} {cls.__name__}"

    class Note(Invoice): ...

    class Voucher:
        @groupmethod
        def total(cls, rows: Group[Self], bonus: str = "") -> str:
            return cls.__name__ + bonus

    def show(label: str, value: object) -> None:
        print(f"{label}={value}")
"""
HEAD = "import sys, typing\nfrom typing import Any\nfrom shop import Invoice, Note, Voucher, show\n"


@pytest.fixture
def printed(project):
    """Return what main.py prints, having seen that `run` and a build print the same."""

    def run_and_build(main, **modules):
        modules |= {"shop": SHOP}
        project.write({f"app/{name}.py": text for name, text in modules.items()})
        project.write({"app/main.py": main})
        source = project.root / "app/main.py"
        source.write_text(HEAD + source.read_text())
        ran = project.swarm_types("run", "app/main.py")
        assert (ran.stderr, ran.returncode) == ("", 0)
        assert project.swarm_types("build", "app", "--out", "dist").stderr == ""
        plain = project.python("dist/app/main.py")
        assert (plain.stdout, plain.stderr) == (ran.stdout, "")
        return dict(line.split("=", 1) for line in ran.stdout.splitlines())

    return run_and_build


def test_the_elements_decide_where_mypy_has_no_type(printed):
    main = """
        import helpers
        Base: Any = list
        show("parameter", [helpers.total(rows) for rows in ([Note()], {Voucher()}, [Note()])])
        data: Any = {"rows": [Note(), Invoice()]}
        show("expression", (data["rows"].total(), data["rows"].size, f"{data['rows'].size}"))
        loose: list[Any] = [Note()]
        show("element", loose.total())  # type: ignore[attr-defined]

        class Desk:
            def __init__(self):
                self.rows = []
                self.later = None
            def ask(self) -> object:
                return self.rows.total(), self.later.total()
        desk = Desk()
        desk.rows.append(Note())
        desk.later = [Voucher()]
        show("attribute", desk.ask())

        class Rows(Base): ...
        show("base", Rows([Note()]).total())

        def dead(number: int, rows: list[Invoice]) -> str:
            if not isinstance(number, int):
                return rows.total()
            return ""
        show("dead", dead(typing.cast(int, ""), [Note()]))

        def reused():
            rows = [1]
            rows = [Note()]
            one = Invoice()
            one = [one]
            return rows.total(), one.total()
        show("reused", reused())
    """
    helpers = "def total(rows):\n    return rows.total()\n"
    assert printed(main, helpers=helpers) == {
        "parameter": "['Note', 'Voucher', 'Note']",
        "expression": "('Invoice', '2 Invoice', '2 Invoice')",
        "element": "Note",
        "attribute": "('Note', 'Voucher')",
        "base": "Note",
        "dead": "Note",
        "reused": "('Note', 'Invoice')",
    }


def test_the_elements_decide_where_the_first_shows_that_mypy_is_wrong(printed):
    main = """
        from unittest import mock
        def reused():
            rows = [Invoice()]
            first = rows.total()
            rows = [Voucher()]
            return first, rows.total("!")
        show("reused", [reused(), reused()])

        class Desk:
            tray: list[Note] | list[Invoice]
            def refill(self) -> None:
                self.tray = [Invoice()]
            def work(self) -> str:
                self.tray = list[Note]()
                self.refill()
                return self.tray.total()
        show("stale", Desk().work())

        if typing.TYPE_CHECKING or sys.platform == "plan9":
            from plan9 import Row
        else:
            Row = Voucher
        show("platform", [Row()].total())

        try:
            from optional import Extra
        except ImportError:
            Extra = Note  # type: ignore[assignment, misc]
        show("optional", [Extra()].total())

        def ask(rows: list[Invoice]) -> str:
            return rows.total()
        given: list[Any] = [[], [Note()], [Voucher()], [mock.Mock()], [Note(), Voucher()]]
        show("declared", [ask(rows) for rows in given * 2])
    """
    plan9 = "import shop\nclass Row(shop.Invoice): ...\nraise SystemExit('another platform')\n"
    optional = "import shop, absent  # type: ignore\nclass Extra(shop.Invoice): ...\n"
    assert printed(main, plan9=plan9, optional=optional) == {
        "reused": str([("Invoice", "Voucher!")] * 2),
        "stale": "Invoice",
        "platform": "Voucher",
        "optional": "Note",
        "declared": str(["Invoice", "Invoice", "Voucher", "Invoice", "Invoice"] * 2),
    }


def test_typed_code_that_mypy_skips_goes_by_its_declared_type(printed):
    main = """
        import unaware
        if not typing.TYPE_CHECKING:
            from stock import invoices
            import stock
            class Late(Invoice): ...
            class Later(Late): ...
        if not typing.TYPE_CHECKING:
            def ask(rows: list[Invoice]) -> str:
                return rows.total()
            show("parameter", ask([Note()]))
            show("import", (invoices.total(), stock.invoices.total()))
            show("unknown", [Later()].total())
        show("unaware", unaware.ask())
    """
    stock = "import shop\ninvoices: list[shop.Invoice] = [shop.Note()]\nwrong: int = 0\n"
    unaware = """
        import typing
        def ask() -> str:
            if not typing.TYPE_CHECKING:
                from shop import Invoice, Note
                rows: list[Invoice] = [Note()]
                return rows.total()
            return ""
    """
    assert printed(main, stock=stock, unaware=unaware) == {
        "parameter": "Invoice",
        "import": "('Invoice', 'Invoice')",
        "unknown": "Later",
        "unaware": "Invoice",
    }


def test_an_error_in_a_module_that_only_skipped_code_imports_stops_nothing(project):
    main = "import sys\nif sys.platform == 'plan9':\n    import plan9, absent\nprint('ran')"
    project.write({"main.py": main, "plan9.py": "import absent\nwrong: int = ''\n"})
    done = project.swarm_types("run", "main.py")
    assert (done.stderr, done.stdout) == ("", "ran\n")


def test_skipped_code_follows_a_module_that_is_added_later(project):
    main = """
        import typing, shop
        if not typing.TYPE_CHECKING:
            from stock import invoices
            print(invoices.total())
    """
    project.write({"shop.py": SHOP, "main.py": main})
    assert "No module named 'stock'" in project.swarm_types("run", "main.py").stderr
    project.write({"stock.py": "import shop\ninvoices: list[shop.Invoice] = [shop.Note()]"})
    assert project.swarm_types("run", "main.py").stdout == "Invoice\n"


def test_skipped_code_is_checked_for_a_name_that_mypy_meets_later(project):
    early = "import os, sys\nif sys.platform == 'plan9':\n    print(os.name)\n"
    project.write(
        {"early.py": early, "late.py": "import early\n" + dedent(SHOP).replace("size", "name")}
    )
    done = project.swarm_types("explain", "--check", ".")
    assert (done.stdout, done.returncode) == (
        "0 calls on plain collections; the elements decide 0\n",
        0,
    )


def test_an_empty_collection_knows_the_definitions_that_are_not_loaded(printed):
    main = """
        if typing.TYPE_CHECKING:
            import unloaded
        empty: Any = []
        try:
            empty.size
        except AttributeError as error:
            show("two", error)
        show("before", "unloaded" in sys.modules)
        show("one", empty.weight())
    """
    unloaded = """
        from swarm_types import Group, groupmethod, groupproperty
        class Crate:
            @groupproperty
            def size(cls, crates: Group["Crate"]) -> int: return 0
            @groupmethod
            def weight(cls, crates: Group["Crate"]) -> str: return cls.__name__
    """
    assert printed(main, unloaded=unloaded) == {
        "two": "'list' object has no attribute 'size'; its element type is unknown and it is "
        "empty, so nothing shows that it means Crate.size or Invoice.size: annotate the receiver, "
        "or make it a swarm",
        "before": "False",
        "one": "Crate",
    }


def test_an_ordinary_attribute_reads_as_it_does_uncompiled(project):
    main = """
        import shop, traceback
        class Box:
            size = 1
            def total(self, *rest):
                return rest
        def log(value):
            print("evaluated")
            return value
        def use(box, boxes):
            box.size += box.size
            print(f"{box.size=}", log(box).total(box.size), [box.size for box in boxes])
            match 2:
                case box.size:
                    print("matched")
            class Inner:
                held = box
                size = held.size
            print(Inner.size, sorted(locals()))
            try:
                (boxes[0]
                    .size
                    .total)
            except AttributeError as error:
                print(error, error.obj, traceback.extract_tb(error.__traceback__)[-1].lineno)
        for _ in range(2):
            use(Box(), [Box()])
    """
    project.write({"shop.py": SHOP, "main.py": main})
    expected = project.python("main.py").stdout
    assert "'int' object has no attribute 'total' 1 22" in expected
    assert project.swarm_types("run", "main.py").stdout == expected
    project.swarm_types("build", "main.py", "shop.py", "--out", "dist")
    assert "UntypedSite" in (project.root / "dist/main.py").read_text()
    assert project.python("dist/main.py").stdout == expected


def test_a_function_for_numba_stays_as_it_is_written(project):
    main = "import shop\ndef njit(f): return f\n@njit\ndef count(array):\n    return array.size\n"
    project.write({"shop.py": SHOP, "main.py": main})
    assert project.swarm_types("build", "main.py", "shop.py", "--out", "dist").stderr == ""
    assert (project.root / "dist/main.py").read_text() == main


def test_cloudpickle_sends_a_function_with_an_untyped_call(project):
    main = """
        import cloudpickle, pickle, shop  # type: ignore[import-untyped]
        def ask(rows):
            return rows.total(), rows[:0].size
        print(pickle.loads(cloudpickle.dumps(ask))([shop.Note()]))
    """
    project.write({"shop.py": SHOP, "main.py": main})
    done = project.swarm_types("run", "main.py")
    assert (done.stderr, done.stdout) == ("", "('Note', '0 Invoice')\n")


def test_a_module_is_compiled_again_when_another_gains_the_name(project):
    helper = "def ask(rows):\n    return rows.weight()\n"
    main = "import helper, shop\nprint(helper.ask([shop.Note()]))"
    project.write({"helper.py": helper, "shop.py": SHOP, "main.py": main})
    assert project.swarm_types("run", "main.py").stderr.splitlines()[-1] == (
        "AttributeError: 'list' object has no attribute 'weight'"
    )
    project.write({"shop.py": SHOP.replace("total", "weight")})
    assert project.swarm_types("run", "main.py").stdout == "Note\n"


def test_the_names_of_a_module_that_is_imported_by_name_count_from_the_start(project):
    main = """
        def ask(shop):
            return [shop.Note()].total()
        print(ask(__import__("app.shop").shop))
    """
    project.write({"app/__init__.py": "", "app/shop.py": SHOP, "main.py": main})
    done = project.swarm_types("run", "main.py")
    assert (done.stderr, done.stdout) == ("", "Note\n")


def test_the_methods_of_chainable_count_once_a_class_inherits_it(project):
    main = """
        import swarm_types
        class Fish(swarm_types.Chainable): ...
        def ask(school):
            return school.where(bool)
        print(swarm_types.element_type(ask([Fish()])).__name__)
    """
    project.write({"main.py": main})
    assert project.swarm_types("run", "main.py").stdout == "Fish\n"


@pytest.mark.slow
def test_the_names_of_installed_packages_count_with_types_or_without(project, environment):
    made = environment()
    library = SHOP + "    def load():\n        return [Note()]\n"
    packages = {
        "bare/__init__.py": "from .models import load",
        "bare/models.py": library.replace("total", "of_bare"),
        "typed/__init__.py": library.replace("total", "of_typed"),
        "typed/py.typed": "",
        "front.py": "from back import load",
        "back.py": library.replace("total", "of_back"),
        "back-1.dist-info/METADATA": "Name: back\nVersion: 1\nRequires-Dist: swarm_types\n",
        "back-1.dist-info/RECORD": "back.py,,\n",
    }
    project.write({made.packages / name: text for name, text in packages.items()})
    main = """
        import bare, front  # type: ignore[import-untyped]
        import typed
        print(bare.load().of_bare(), typed.load().of_typed(), front.load().of_back())
    """
    project.write({"main.py": main})
    done = project.run(made.python, "-m", "swarm_types_tools", "run", "main.py")
    assert (done.stderr, done.stdout) == ("", "Note Note Note\n")


@pytest.mark.slow
def test_an_unannotated_fixture_and_a_row_of_sqlalchemy(project):
    tests = """
        import pytest, shop
        from sqlalchemy import PickleType, create_engine, literal, select

        @pytest.fixture
        def rows():
            return [shop.Note()]

        def test_fixture(rows):
            assert rows.total() == "Note" and rows[:].size == "1 Note"

        def test_row(rows):
            with create_engine("sqlite://").connect() as connection:
                row = connection.execute(select(literal(rows, PickleType).label("rows"))).one()
            assert row.rows.total() == "Note"

        def test_message(rows):
            assert rows.size == "none"
    """
    project.write({"shop.py": SHOP, "test_shop.py": tests})
    output = project.python("-m", "pytest", "--swarm", "-q").stdout
    assert "1 failed, 2 passed" in output
    assert "assert '1 Note' == 'none'" in output
