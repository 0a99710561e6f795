"""Python 3.15's lazy imports: `-X lazy_imports=all`, and the keyword."""

import sys

import pytest

pytestmark = pytest.mark.skipif(sys.version_info < (3, 15), reason="needs lazy imports")

FILES = {
    "app/__init__.py": "",
    "app/sea.py": """
        from typing import Self
        from swarm_types import Group, groupmethod

        class Fish:
            @groupmethod
            def who(cls, school: Group[Self]) -> str:
                return cls.__name__
    """,
    "app/text.py": """
        from swarm_types import Group, extend

        @extend(str)
        def joined(words: Group[str]) -> str:
            return "+".join(words)
    """,
    "app/public.py": "from app.text import joined as joined\nfrom app.sea import Fish as Fish\n",
}


@pytest.fixture
def app(project):
    project.write(FILES)
    return project


def output(project, main, *, is_built=False, options=("-X", "lazy_imports=all")):
    project.write({"main.py": main})
    if is_built:
        done = project.swarm_types("build", "app", "main.py", "--out", "dist")
        assert done.stderr == ""
    done = project.python(*options, "dist/main.py" if is_built else "main.py")
    assert done.stderr == ""
    return done.stdout


@pytest.mark.parametrize(
    "statement",
    [
        "from app import text",
        "import app.text as text",
        "import app.text",
        "import app.text\nimport app.sea",
        "from app.text import joined",
        "from app.public import joined",
    ],
)
def test_a_call_loads_the_extension_that_its_module_imports(app, statement):
    main = f"{statement}\nfrom swarm_types import SwarmList\nprint(SwarmList[str]('ab').joined())"
    assert output(app, main) == "a+b\n"


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("Swarm[str](['a', 'b']).joined()", "a+b"),
        ("Words().joined()", "a+b"),
        ("[item.name for item in menu(SwarmList[str]()) if 'group' in item.kind]", "['joined']"),
        ("UntypedSite('joined').on(['a', 'b']).joined()", "a+b"),
        ("hasattr(Words(), 'absent'), hasattr(SwarmList[int](), 'joined')", "False False"),
    ],
)
def test_every_route_loads_it(app, expression, value):
    main = f"""
        from app import text
        from swarm_types import Swarm, SwarmList, menu
        from swarm_types._compiled import UntypedSite

        class Words(Swarm):
            def __iter__(self): return iter("ab")
            def __len__(self): return 2
            def __element_type__(self): return getattr(self, "chosen", str)

        print({expression})
    """
    assert output(app, main) == f"{value}\n"


def test_a_rival_wins_in_its_importer_after_another_module_has_called_the_method(app):
    rival = """
        from swarm_types import Group, extend
        from app.sea import Fish

        @extend(Fish)
        def who(school: Group[Fish]) -> str:
            return "rival"
    """
    app.write({"app/rival.py": rival})
    app.write({"other.py": "from app import rival\ndef ask(school): return school.who()\n"})
    main = """
        import other
        from app.sea import Fish
        from swarm_types import SwarmList

        school = SwarmList[Fish]()
        print(school.who(), other.ask(school), other.ask(school), school.who())
    """
    assert output(app, main) == "Fish rival rival Fish\n"


def test_only_the_imports_of_the_calling_module_run(app):
    app.write({"direct.py": "import indirect\nprint('direct')", "indirect.py": "print('indirect')"})
    main = """
        import direct
        from app.sea import Fish
        from swarm_types import SwarmList

        school = SwarmList[Fish]()
        print("before")
        print(school.who())
    """
    assert output(app, main) == "before\ndirect\nFish\n"


def test_an_import_that_fails_is_a_warning(app):
    main = """
        import warnings
        lazy import absent
        from app.sea import Fish
        from swarm_types import SwarmList

        with warnings.catch_warnings(record=True) as caught:
            print(SwarmList[Fish]().who())
        print(*(one.message for one in caught))
    """
    assert output(app, main) == (
        "Fish\n__main__ cannot import absent, so its group calls do without any extensions from "
        "there: ModuleNotFoundError: No module named 'absent'\n"
    )


def test_a_call_may_stand_in_an_import_cycle(app):
    menu = """
        from app import shop, text
        from swarm_types import SwarmList
        TITLE = SwarmList[str]("ab").joined()
    """
    app.write({"app/menu.py": menu, "app/shop.py": "from app.menu import TITLE\n"})
    assert output(app, "from app.shop import TITLE\nprint(TITLE)") == "a+b\n"


@pytest.mark.parametrize("keyword", ["", "lazy "])
def test_a_quoted_alias_may_name_a_lazy_import(app, keyword):
    main = f"""
        {keyword}from app.sea import Fish
        {keyword}from swarm_types import SwarmList
        type Catch = "Fish"
        print(SwarmList[Catch]().who())
    """
    options = () if keyword else ("-X", "lazy_imports=all")
    assert output(app, main, options=options) == "Fish\n"


def test_a_swarm_is_a_pydantic_field_and_a_pickle(app):
    main = """
        import pickle
        from pydantic import TypeAdapter
        from swarm_types import SwarmList
        from app import text

        words = TypeAdapter(SwarmList[str]).validate_json('["a", "b"]')
        with open("words", "wb") as file:
            pickle.dump(words, file)
    """
    assert output(app, main) == ""
    main = "import pathlib, pickle\nfrom app import text\n"
    main += "print(pickle.loads(pathlib.Path('words').read_bytes()).joined())"
    assert output(app, main) == "a+b\n"


def test_a_manager_and_a_query_set_load_an_extension(app):
    models = """
        from django.db.models import Model
        from swarm_types.django import SwarmManager

        class Boat(Model):
            objects = SwarmManager()
    """
    extension = """
        from app.models import Boat
        from swarm_types import extend

        @extend(Boat)
        def table(boats):
            return boats.model._meta.db_table
    """
    app.write({"app/models.py": models, "app/boats.py": extension})
    for receiver in "Boat.objects", "Boat.objects.all()":
        main = f"""
            import django
            from django.conf import settings
            from app import boats
            from app.models import Boat

            settings.configure(INSTALLED_APPS=["app"])
            django.setup()
            print({receiver}.table())
        """
        assert output(app, main) == "app_boat\n"


def test_built_code_runs(app):
    main = """
        from typing import Any
        from app.sea import Fish

        def ask(school: Any) -> str:
            return str(school.who())

        empty: list[Fish] = []
        print(ask([]), [empty.who() for _ in "12"], t"{empty.who()}".interpolations)
    """
    assert output(app, main, is_built=True) == (
        "Fish ['Fish', 'Fish'] (Interpolation('Fish', 'empty.who()', None, ''),)\n"
    )


def test_built_code_loads_an_extension(app):
    assert output(app, "from app import text\nprint(['a', 'b'].joined())", is_built=True) == "a+b\n"


def test_a_site_finds_a_class_that_its_module_imports_lazily(app):
    app.write({"shop.py": "lazy from app.sea import Fish\n"})
    main = "from swarm_types._compiled import Site\n"
    main += "print(Site('who', 'shop', 'Fish').bind(iter([]))())"
    assert output(app, main, options=()) == "Fish\n"


def test_fastapi_refuses_a_view_that_was_made_before_its_encoder_was_loaded(app):
    pytest.importorskip("fastapi", reason="the extra test-core leaves it out")
    main = """
        from fastapi.encoders import jsonable_encoder
        from swarm_types import Swarm

        view = Swarm[int]([])
        try:
            jsonable_encoder(view)
        except TypeError as error:
            print(str(error).partition(":")[0])
    """
    assert output(app, main) == "FastAPI cannot encode the view Swarm[int]\n"
