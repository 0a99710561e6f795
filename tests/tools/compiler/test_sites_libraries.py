"""Compiled calls beside what else a program does: hooks, patches, reloads, pickles, plugins."""

import pytest

HOOKS = {
    "typeguard": "import typeguard\ntypeguard.install_import_hook('shop')",
    "beartype": "import beartype.claw\nbeartype.claw.beartype_package('shop')",
}
SHOP = """
    import sea
    def ask(suffix: str) -> str:
        return [sea.{}()].who(suffix)
"""


def printed(project, main, **files):
    project.write({"main.py": main} | {f"{name}.py": text for name, text in files.items()})
    done = project.swarm_types("run", "main.py")
    assert done.stderr == ""
    return done.stdout.split()


@pytest.mark.parametrize("hook", HOOKS)
def test_another_import_hook_applies_too(sea, hook):
    main = """
import shop
print(shop.ask("!"))
try:
    shop.ask(1)  # type: ignore
except Exception as error:
    print(type(error).__module__.partition(".")[0])
"""
    for element in "Herring", "Sardine":  # No bytecode may keep the first.
        found = printed(sea, HOOKS[hook] + main, shop=SHOP.format(element))
        assert found == [f"{element}!", hook]


def test_a_site_follows_a_patch_and_a_reload(sea):
    main = """
        import importlib, sea
        from unittest import mock
        def ask(school: list[sea.Herring]) -> None:
            print(school.who(), school.kind, [*school].who())
        with mock.patch("sea.Herring", sea.Sardine):
            ask([])
        ask([])
        sea.Herring.__name__ = "Old"
        ask([])
        importlib.reload(sea)
        ask([])
    """
    expected = [name for name in ("Sardine", "Herring", "Old", "Herring") for _ in range(3)]
    assert printed(sea, main) == expected


def test_a_mock_in_place_of_the_class_leaves_the_call_to_the_real_one(sea):
    main = """
        import sea
        from unittest import mock
        def ask(school: list[sea.Fish]) -> None:
            print(school.who())
        herrings: list[sea.Fish] = [sea.Herring()]
        for _ in range(2):
            with mock.patch("sea.Fish"):
                ask(herrings)
            ask(herrings)
    """
    assert printed(sea, main) == ["Fish"] * 4


def test_a_bound_call_can_be_pickled(sea):
    main = """
        import pickle, sea
        xs = [sea.Herring()]
        for _ in range(2):
            print(pickle.loads(pickle.dumps(xs.who))("!"), xs.who == xs.who, xs.who.__name__)
    """
    assert printed(sea, main) == ["Herring!", "True", "who"] * 2


def test_a_format_field_is_an_error_on_a_plain_collection(sea):
    main = """
        import sea, swarm_types
        print("{0.kind}".format(swarm_types.SwarmList[sea.Herring]()))
        print("{0.kind}".format([sea.Herring()]))
    """
    sea.write({"main.py": main})
    error = 'main.py:3: error: "list[Herring]" has no attribute "kind"  [attr-defined]'
    assert [line for line in sea.mypy("main.py") if ": error:" in line] == [error]
    done = sea.swarm_types("run", "main.py")
    assert (done.stderr.splitlines()[0], done.returncode) == (error, 1)


def test_isinstance_keeps_the_declared_element_type(sea):
    main = """
        from collections.abc import Collection, Iterable
        import sea
        from swarm_types import Swarm, SwarmList
        def ask(xs: Iterable[sea.Herring], ys: Collection[sea.Fish] | None) -> None:
            if isinstance(xs, list | set):
                print(xs.who())
            if isinstance(ys, Swarm):
                print(ys.who())
        ask([], SwarmList[sea.Sardine]())
    """
    assert printed(sea, main) == ["Herring", "Sardine"]


def test_an_element_type_that_django_stubs_makes_up(project):
    config = """
        [tool.mypy]
        plugins = ["swarm_types.mypy", "mypy_django_plugin.main"]
        [tool.django-stubs]
        django_settings_module = "settings"
    """
    models = """
        from collections.abc import Iterable
        from typing import Self
        from django.db import models
        from swarm_types import group
        class Fish(models.Model):
            @group
            @classmethod
            def who(cls, school: Iterable[Self]) -> str:
                return cls.__name__
    """
    main = """
        import os, django
        os.environ["DJANGO_SETTINGS_MODULE"] = "settings"
        django.setup()
        from django.db.models import Value
        from pond.models import Fish
        annotated = Fish.objects.annotate(size=Value(1)).none()
        print(annotated.who(), list(annotated).who())
    """
    project.write({"pyproject.toml": config, "pond/__init__.py": "", "pond/models.py": models})
    settings = """
        INSTALLED_APPS = ["pond"]
        DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
    """
    assert printed(project, main, settings=settings) == ["Fish", "Fish"]
