"""The build of a wheel lacks the project's dependencies, and runs other plugins only if it must."""

import zipfile

import pytest

from swarm_types_tools.compiler.rewriting.header import with_first_statement

BUILD = "from swarm_types.backend import hatchling; hatchling.build_wheel('dist')"
IGNORE = "; if it has no types, have mypy ignore its import"


def build(project, **variables):
    return project.python("-c", BUILD, env=project.env | variables)


def built(project, **variables):
    """Build the wheel, unpack it into `site`, and return that folder."""
    done = build(project, **variables)
    assert done.returncode == 0, done.stderr
    with zipfile.ZipFile(next(project.root.glob("dist/*"))) as wheel:
        wheel.extractall(project.root / "site")
    return project.root / "site"


def add_settings(project, text):
    path = project.root / "pyproject.toml"
    path.write_text(path.read_text().replace('plugins = ["swarm_types.mypy"]\n', text))


def in_doubt(module, code, name, packages, more=""):
    return (
        f'src/fishery/{module}.py:{code.count(chr(10)) + 1}: error: "{name}" may be a group call, '
        f"but this build has no types for {packages}; add that package, or its stubs, to "
        f'"requires" in [build-system], or annotate the receiver{more}  [swarm-element]'
    )


BASE = "import other, supplier\nclass Cod(supplier.Base): ...\n"
WIDE = (
    "import supplier, typing\nfrom .sea import Fish\nclass Eel(Fish):\n    @classmethod\n"
    "    def who(cls, school, suffix=''): ...\ndef work(school: typing.Sequence[Fish]) -> None:\n"
)
HIDDEN = {
    "assigned": (f"{WIDE}    school = supplier.catch(Eel)\n    school.who()", "who"),
    "guarded": (f"{WIDE}    assert supplier.are(school, Eel)\n    school.who()", "who"),
    "result": ("import other, supplier\nsupplier.catch().who()", "who"),
    "element": ("from supplier import Cod\ncods: list[Cod] = []\ncods.weigh()", "weigh"),
    "base": (f"{BASE}[Cod()].weigh()", "weigh"),
    "inherited": (f"{BASE}Cod.objects.all().who()", "who"),
    "relayed": ("import other\nfrom .relay import catch\ncatch().who()", "who"),
    "copied": ("import supplier\nfor cods in supplier.catches():\n    list(cods).who()", "who"),
    "callback": ("import supplier\nsupplier.on_catch(lambda cods: cods.who())", "who"),
    "skipped": ("import sys, supplier\nif sys.platform == 'x':\n    supplier.catch().who()", "who"),
}


def test_a_missing_package_that_may_hide_a_call_is_named(fishery, project):
    fishery()
    add_settings(project, "ignore_missing_imports = true\n")
    project.write({f"src/fishery/{module}.py": code for module, (code, _) in HIDDEN.items()})
    annotated = f"{WIDE}    declared: list[Fish] = supplier.catch()\n    declared.who()"
    untraced = f"{BASE}cods = Cod.objects\ncods.who()"
    shared = "from acme.quay import catch\ncatch().who()"
    project.write(
        {
            "src/fishery/relay.py": "from supplier import catch",
            "src/fishery/annotated.py": annotated,
            "src/fishery/untraced.py": untraced,
            "src/fishery/shared.py": f"import acme.boat\n{shared}",
            "src/acme/boat.py": "",
        }
    )
    assert sorted(build(project).stderr.splitlines()[1:]) == sorted(
        [
            *(in_doubt(module, *case, '"supplier"') for module, case in HIDDEN.items()),
            in_doubt("untraced", untraced, "who", '"other" or "supplier"'),
            in_doubt("shared", f"\n{shared}", "who", '"acme.quay"'),
        ]
    )
    assert not list(project.root.glob("dist/*"))


def test_a_missing_package_that_hides_no_call_stops_nothing(fishery, project):
    fishery()
    code = """
        from typing import Any, Self
        import joblib, supplier
        from swarm_types import Swarm, groupmethod
        from .sea import Fish

        class Cod(supplier.Base, Fish):
            @groupmethod
            def fresh(cls, cods: Swarm[Self]) -> None: ...

        def work(unannotated, written: Any, cods: list[Cod]) -> None:
            supplier.catch().weigh(), joblib.Parallel().print_progress()
            supplier.catch().fresh()
            unannotated.who(), written.who(), cods.who()
            cods = supplier.catch()
            cods.who()  # No narrower type has another method.
    """
    project.write({"src/fishery/more.py": code})
    assert "Site('who', '', 'Cod')" in (built(project) / "fishery/more.py").read_text()


def test_an_error_that_a_missing_package_may_cause_comes_with_a_hint(fishery, project):
    fishery()
    code = """
        import supplier
        from .sea import Fish
        school: list[Fish] | None = supplier.catch()
        school.who()
    """
    project.write({"src/fishery/more.py": code})
    assert build(project).stderr.splitlines()[1:] == [
        'src/fishery/more.py:4: error: Item "None" of "list[Fish] | None" has no attribute "who"  '
        "[union-attr]",
        'src/fishery/more.py:4: note: if your own mypy accepts this, add "supplier" to "requires" '
        "in [build-system]",
    ]


@pytest.mark.slow
def test_the_elements_decide_for_a_package_that_the_project_knows_to_lack_types(fishery, project):
    fishery()
    code = "import joblib\njoblib.load('school').who()"
    project.write({"src/fishery/more.py": code})
    assert build(project).stderr.splitlines()[1:] == [
        in_doubt("more", code, "who", '"joblib"', IGNORE)
    ]
    project.write({"src/fishery/more.py": code.replace("\n", "  # type: ignore\n")})
    assert "UntypedSite('who'" in (built(project) / "fishery/more.py").read_text()


def test_a_wheel_warns_if_a_package_that_it_lacked_has_group_methods(fishery, project):
    fishery()
    code = "import plain, supplier\nplain.make().upper()\nsupplier.catch().weigh()"
    project.write({"src/fishery/more.py": code})
    site = built(project)
    supplier = """
        import swarm_types
        class Cod:
            @swarm_types.groupmethod
            def weigh(cls, cods): ...
        def catch():
            return [Cod()]
    """
    project.write({"site/supplier.py": supplier, "site/plain.py": "make = str"})
    warning = (
        f"{site}/fishery/__init__.py:1: RuntimeWarning: fishery was built without supplier, so it "
        "cannot call the group methods of that package on plain collections: add supplier to "
        '"requires" in the [build-system] of fishery, and build it again'
    )
    for imports in "import fishery.more", "import supplier, fishery.more":
        lines = project.python("-c", imports, cwd=site).stderr.splitlines()
        assert [line for line in lines if "Warning" in line] == [warning]
    project.write({"site/supplier.py": "class catch:\n    def weigh(self): ..."})
    assert project.python("-Bc", "import fishery.more, fishery.sea", cwd=site).stderr == ""


PLUGIN = """
    import os
    from mypy.errorcodes import ErrorCode
    from mypy.plugin import Plugin
    from mypy.types import Instance

    ErrorCode("haul", "", "")

    class Hauling(Plugin):
        def __init__(self, options):
            super().__init__(options)
            os.environ["SECRET"]

        def get_function_hook(self, fullname):
            return self.school if fullname == "fishery.more.haul" else None

        def school(self, ctx):
            fish = ctx.api.modules["fishery.sea"].names[os.environ["SECRET"]]
            return ctx.api.named_generic_type("builtins.list", [Instance(fish.node, [])])

    def plugin(version):
        return Hauling
"""
HAUL = "from typing import Any\nfrom . import sea\ndef haul() -> Any:\n    return []\n"
ADVICE = (
    "The build runs your other mypy plugins because the call at src/fishery/more.py:5 is in doubt "
    'without them. Annotate its receiver, or give them what they need: packages in "requires" in '
    "[build-system], and variables in the environment."
)


@pytest.fixture
def hauling(fishery, project):
    """The project, with a plugin that needs a secret, and gives `haul()` a type."""
    fishery()
    add_settings(
        project,
        'plugins = ["hauling.py"]\nenable_error_code = ["haul"]\n'
        '[[tool.mypy.overrides]]\nmodule = "fishery.*"\ndisable_error_code = ["haul"]\n',
    )
    project.write({"hauling.py": PLUGIN, "src/fishery/more.py": f"{HAUL}print(haul().who())"})
    return project


def test_another_plugin_is_not_run_if_no_call_is_in_doubt(hauling):
    hauling.write({"src/fishery/more.py": f"{HAUL}def untyped(rows):\n    rows.who(), haul().pop"})
    assert (
        "Site('who', 'fishery.sea', 'Herring')" in (built(hauling) / "fishery/cli.py").read_text()
    )


def test_another_plugin_settles_a_call_that_is_in_doubt(hauling):
    site = built(hauling, SECRET="Sardine")
    assert hauling.python("-c", "import fishery.more", cwd=site).stdout == "Sardine\n"


@pytest.mark.parametrize(
    ("variables", "place", "error"),
    [
        ({}, "in __init__", "KeyError: 'SECRET'"),
        pytest.param({"SECRET": "Cod"}, "in school", "KeyError: 'Cod'", marks=pytest.mark.slow),
    ],
)
def test_a_plugin_that_fails_is_named_with_its_error(hauling, variables, place, error):
    _, _, said = build(hauling, **variables).stderr.partition("swarm-types: error: ")
    first, _, frame, *_, last, advice = said.splitlines()
    assert (first, last, advice) == ('the mypy plugin "hauling.py" has failed:', error, ADVICE)
    assert frame.endswith(place)


@pytest.mark.slow
def test_a_plugin_that_is_not_installed_is_named(hauling):
    settings = hauling.root / "pyproject.toml"
    settings.write_text(settings.read_text().replace("hauling.py", "absent"))
    said = build(hauling).stderr
    assert "Error importing plugin \"absent\": No module named 'absent'" in said
    assert said.splitlines()[-1] == ADVICE


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (b"", b"f()\n"),
        (b"# Nothing", b"# Nothing\nf()\n"),
        (b"class A:\r\n\tpass", b"class A:\r\n\tpass\nf()\n"),
        (b"# coding: latin-1\nx = '\xe9'\n", b"# coding: latin-1\nf(); x = '\xe9'\n"),
        (b'\xef\xbb\xbf"""Fish."""\r\nx = 1\r\n', b'\xef\xbb\xbf"""Fish."""; f()\r\nx = 1\r\n'),
    ],
)
def test_the_record_of_lacking_packages_moves_no_line(source, expected):
    assert with_first_statement(source, "f()") == expected


@pytest.mark.slow
def test_scopes_run_in_a_wheel_that_was_built_without_sqlalchemy(fishery, project, environment):
    fishery()
    code = """
        from typing import Self
        import sqlalchemy
        from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column
        from swarm_types import groupmethod
        from swarm_types.sqlalchemy import SwarmSelect, select

        class Base(DeclarativeBase): ...

        class Cod(Base):
            __tablename__ = "cod"
            age: Mapped[int] = mapped_column(primary_key=True)

            @groupmethod
            def fresh(cls, cods: SwarmSelect[Self]) -> SwarmSelect[Self]:
                return cods.where(cls.age.is_(None))

        print(select(Cod).limit(1).fresh().whereclause, sqlalchemy.select(Cod).fresh().whereclause)
    """
    project.write({"src/fishery/scopes.py": code})
    bare = environment(borrows=lambda name: not name.lower().startswith("sqlalchemy"))
    done = project.run(bare.python, "-c", BUILD)
    assert done.returncode == 0, done.stderr
    wheel = next(project.root.glob("dist/*"))
    done = project.python("-m", "fishery.scopes", env=project.env | {"PYTHONPATH": str(wheel)})
    assert (done.stdout, done.stderr) == ("cod.age IS NULL cod.age IS NULL\n", "")
