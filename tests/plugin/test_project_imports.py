"""Another plugin may import the project inside mypy, where nothing has compiled it."""

import pytest

SEA = """
    from typing import Self
    from swarm_types import Group, groupmethod

    class Fish:
        @groupmethod
        def who(cls, school: Group[Self]) -> str:
            return cls.__name__

    class Herring(Fish): ...

    SCHOOL: list[Fish] = [Herring()]
    WHO = SCHOOL.who()  # type: ignore[swarm-plain-call]
"""
IMPORTING = """
    import sys
    from mypy.plugin import Plugin

    def plugin(version):
        import sea
        print("The plugin sees", sea.WHO)
        return Plugin
"""
CONFIG = '[tool.mypy]\nplugins = ["swarm_types.mypy", "importing"]\n'
UNCOMPILED = "AttributeError: 'list' object has no attribute 'who'"


@pytest.fixture
def importing(project):
    project.write({"pyproject.toml": CONFIG, "sea.py": SEA, "importing.py": IMPORTING})
    project.env["PYTHONPATH"] = "."
    return project


def test_the_elements_decide_inside_mypy_and_the_program_keeps_its_own_bytecode(importing):
    assert importing.python("-c", "import sea").stderr.splitlines()[-1] == UNCOMPILED
    for _ in "from the source", "from bytecode":
        assert importing.mypy("sea.py") == ["The plugin sees Herring"]
    assert importing.python("-c", "import sea").stderr.splitlines()[-1] == UNCOMPILED


def test_a_program_that_runs_mypy_imports_as_before_afterwards(importing):
    code = """if True:
        import os, sys, mypy.api
        finders = sys.meta_path[:]
        mypy.api.run(["sea.py"])
        print(sys.meta_path == finders, [name for name in os.environ if "SWARM" in name])
    """
    assert importing.python("-c", code).stdout.splitlines() == [
        "The plugin sees Herring",
        "True []",
    ]


DJANGO = {
    "pyproject.toml": """
        [tool.mypy]
        plugins = ["swarm_types.mypy", "mypy_django_plugin.main"]
        disable_error_code = ["django-manager-missing"]
        [tool.django-stubs]
        django_settings_module = "shop.settings"
    """,
    "sea.py": SEA,
    "shop/__init__.py": "",
    "shop/settings.py": 'INSTALLED_APPS = ["shop"]',
    "shop/models.py": """
        from django.db import models
        from sea import SCHOOL
        class Tank(models.Model):
            kind = models.TextField(default=SCHOOL.who())  # type: ignore[swarm-plain-call]
    """,
    "main.py": """
        import os, django
        os.environ["DJANGO_SETTINGS_MODULE"] = "shop.settings"
        django.setup()
        from shop.models import Tank
        print(Tank().kind)
    """,
}


@pytest.mark.slow
def test_a_model_makes_a_group_call_as_it_is_defined(project):
    project.write(DJANGO)
    done = project.swarm_types("run", "main.py")
    assert (done.stdout, done.stderr) == ("Fish\n", "")
