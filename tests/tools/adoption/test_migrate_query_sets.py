"""How `migrate` moves the methods of Django's query sets and managers to the model."""

import shutil
import subprocess
import sys
from argparse import Namespace
from textwrap import dedent
from typing import NamedTuple

import pytest

from swarm_types_tools.adoption.migrate import main

DATABASE = """
import django
from django.apps import apps
from django.conf import settings
from django.db import connection

settings.configure(
    INSTALLED_APPS=["shop"],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
)
django.setup()
with connection.schema_editor() as editor:
    for model in apps.get_models():
        editor.create_model(model)

from shop.models import *

for cents in 0, 5, 7:
    Order.objects.create(cents=cents)
"""


class Case(NamedTuple):
    before: str
    after: str
    report: list[str]
    calls: str
    """Code that worked before, on orders of 0, 5 and 7 cents."""


PAID = "assert Order.objects.paid().count() == 2"
GONE = "it has nothing left"
ONLY_THE_MODEL = """
    from django.db import models
    from swarm_types import groupmethod
    from swarm_types.django import SwarmManager


    class Order(models.Model):
        cents = models.IntegerField()
        objects = SwarmManager()

        @groupmethod
        def paid(cls, rows):
            return rows.filter(cents__gt=0)
"""


def with_manager(manager, above=""):
    """Return a module with the query set `Orders`. The code `above` the model is not indented."""
    query_set = """
        from django.db import models


        class Orders(models.QuerySet):
            def paid(self):
                return self.filter(cents__gt=0)
    """
    model = f"""
        class Order(models.Model):
            cents = models.IntegerField()
            objects = {manager}
    """
    return "\n\n\n".join(dedent(part).strip() for part in (query_set, above, model) if part) + "\n"


MOVED = [f"removed Orders: {GONE}", "moved Orders.paid to Order.paid"]
CASES = {
    "as_manager": Case(with_manager("Orders.as_manager()"), ONLY_THE_MODEL, MOVED, PAID),
    "from_queryset_in_a_line": Case(
        with_manager("models.Manager.from_queryset(Orders)()"), ONLY_THE_MODEL, MOVED, PAID
    ),
    "from_queryset_in_a_variable": Case(
        with_manager("Till()", "Till = models.Manager.from_queryset(Orders)"),
        ONLY_THE_MODEL,
        [*MOVED, "removed Till: a SwarmManager does the same"],
        PAID,
    ),
    "from_queryset_as_a_base": Case(
        with_manager(
            "Till()",
            """
            class Till(models.Manager.from_queryset(Orders)):
                def open(self):
                    return self.create(cents=0)
            """,
        ),
        """
        from django.db import models
        from swarm_types import groupmethod
        from swarm_types.django import SwarmManager


        class Till(SwarmManager):
            def open(self):
                return self.create(cents=0)


        class Order(models.Model):
            cents = models.IntegerField()
            objects = Till()

            @groupmethod
            def paid(cls, rows):
                return rows.filter(cents__gt=0)
        """,
        MOVED,
        f"Order.objects.open()\n{PAID}",
    ),
    "get_queryset_with_a_forwarder": Case(
        with_manager(
            "Till()",
            """
            class Till(models.Manager):
                def get_queryset(self):
                    return Orders(self.model, using=self._db)

                def paid(self):
                    return self.get_queryset().paid()
            """,
        ),
        ONLY_THE_MODEL,
        [
            *MOVED,
            f"removed Till: {GONE}",
        ],
        f"{PAID}\nassert Order.objects.filter(cents=5).paid().count() == 1",
    ),
    "get_queryset_with_a_filter": Case(
        with_manager(
            "Till()",
            """
            class Till(models.Manager):
                def get_queryset(self):
                    return Orders(self.model, using=self._db).exclude(cents=7)

                def paid(self):
                    return self.get_queryset().paid()
            """,
        ),
        """
        from django.db import models
        from swarm_types import groupmethod
        from swarm_types.django import SwarmManager


        class Till(SwarmManager):
            def get_queryset(self):
                return super().get_queryset().exclude(cents=7)


        class Order(models.Model):
            cents = models.IntegerField()
            objects = Till()

            @groupmethod
            def paid(cls, rows):
                return rows.filter(cents__gt=0)
        """,
        [*MOVED, "removed Till.paid: the manager passes the call on by itself"],
        "assert Order.objects.paid().get().cents == 5",
    ),
    "manager_alone": Case(
        """
        from django.db import models


        class Orders(models.Manager):
            def paid(self):
                return self.get_queryset().filter(cents__gt=0)


        class Order(models.Model):
            cents = models.IntegerField()
            objects = Orders()
        """,
        ONLY_THE_MODEL,
        MOVED,
        PAID,
    ),
    "manager_that_stays": Case(
        with_manager(
            "Till()",
            """
            class Till(models.Manager):
                use_for_reports = True

                def get_queryset(self):
                    return Orders(self.model, using=self._db)
            """,
        ),
        """
        from django.db import models
        from swarm_types import groupmethod
        from swarm_types.django import SwarmManager


        class Till(SwarmManager):
            use_for_reports = True


        class Order(models.Model):
            cents = models.IntegerField()
            objects = Till()

            @groupmethod
            def paid(cls, rows):
                return rows.filter(cents__gt=0)
        """,
        [*MOVED, "removed Till.get_queryset: a SwarmManager does the same"],
        "assert Order.objects.all().paid().count() == 2",
    ),
    "own_base": Case(
        """
        from django.db import models


        class Base(models.QuerySet):
            def first(self):
                return self.last()


        class Orders(Base):
            def paid(self):
                return self.filter(cents__gt=0)


        class Order(models.Model):
            cents = models.IntegerField()
            objects = Orders.as_manager()
        """,
        """
        from django.db import models
        from swarm_types import groupmethod
        from swarm_types.django import SwarmQuerySet


        class Base(models.QuerySet):
            def first(self):
                return self.last()


        class Orders(SwarmQuerySet, Base):
            pass


        class Order(models.Model):
            cents = models.IntegerField()
            objects = Orders.as_manager()

            @groupmethod
            def paid(cls, rows):
                return rows.filter(cents__gt=0)
        """,
        ["moved Orders.paid to Order.paid"],
        "assert Order.objects.paid().first().cents == 7",
    ),
    "soft_deletion": Case(
        """
        from django.db import models


        class Orders(models.QuerySet):
            def delete(self):
                return self.update(cents=0)

            def erase(self):
                return super().delete()

            def purge(self):
                return self.paid().delete()

            def paid(self):
                return self.filter(cents__gt=0)


        class Order(models.Model):
            cents = models.IntegerField()
            objects = Orders.as_manager()
        """,
        """
        from django.db import models
        from swarm_types import groupmethod
        from swarm_types.django import SwarmQuerySet


        class Orders(SwarmQuerySet):
            def delete(self):
                return self.update(cents=0)

            def erase(self):
                return super().delete()

            def purge(self):
                return self.paid().delete()


        class Order(models.Model):
            cents = models.IntegerField()
            objects = Orders.as_manager()

            @groupmethod
            def paid(cls, rows):
                return rows.filter(cents__gt=0)
        """,
        [
            'left Orders.delete: it overrides "delete" of Django',
            "left Orders.erase: it calls super()",
            'left Orders.purge: it relies on the override "delete"',
            "moved Orders.paid to Order.paid",
        ],
        """
        Order.objects.purge()
        assert (Order.objects.count(), Order.objects.paid().count()) == (3, 0)
        Order.objects.erase()
        assert Order.objects.count() == 0
        """,
    ),
}

APART = {
    "shop/__init__.py": "",
    "shop/managers.py": """
        from django.db import models


        class Orders(models.QuerySet):
            def paid(self):
                return self.filter(cents__gt=0)
    """,
    "shop/models.py": """
        from django.db import models

        from .managers import Orders


        class Order(models.Model):
            cents = models.IntegerField()
            objects = Orders.as_manager()
    """,
}
TOGETHER = {"shop/__init__.py": "", "shop/models.py": ONLY_THE_MODEL}


def run_on_sqlite(calls, root="."):
    command = sys.executable, "-B", "-c", DATABASE + dedent(calls)
    done = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_methods_move_to_the_model_and_the_old_calls_work(folder, case):
    folder.hide_django()
    report = folder.migrate({"shop/__init__.py": "", "shop/models.py": case.before})
    assert folder.read() == folder.texts({"shop/__init__.py": "", "shop/models.py": case.after})
    assert [line.partition(": ")[2] for line in report] == case.report
    run_on_sqlite(case.calls)


def test_emptied_module_is_deleted(folder):
    folder.hide_django()
    assert folder.migrate(APART) == [
        "shop/managers.py:1: removed the file: it has nothing left, and nothing imports it",
        "shop/managers.py:4: removed Orders: it has nothing left",
        "shop/managers.py:5: moved Orders.paid to Order.paid",
    ]
    assert folder.read() == folder.texts(TOGETHER)
    assert folder.closing[-3:] == [
        "- A slice of a query set that has fetched its rows is now a query set, and no list.",
        "- A query set or manager has the moved methods only for their model.",
        "- A class that was removed cannot be imported, and a pickle that names it does not load.",
    ]


def test_import_of_the_model_inside_a_method_goes_and_another_apps_module_does_not_count(folder):
    managers = """
        from django.db import models


        class Orders(models.QuerySet):
            def paid(self):
                from .models import Order

                return self.filter(cents__gt=Order.FREE)
    """
    blog = {"blog/__init__.py": "from . import managers\n", "blog/managers.py": ""}
    folder.hide_django()
    folder.migrate(APART | blog | {"shop/managers.py": managers})
    after = ONLY_THE_MODEL.replace("cents__gt=0", "cents__gt=Order.FREE")
    assert folder.read() == folder.texts(TOGETHER | blog | {"shop/models.py": after})


def test_import_without_types_may_move_to_another_file(project):
    managers = APART["shop/managers.py"].replace("import models", "import models, transaction")
    managers = managers.replace("cents__gt=0", "cents__gt=0, using=transaction.get_connection()")
    project.write(APART | {"shop/managers.py": managers})
    # These stand in for a Django that has no stubs, and for a swarm-types that mypy can read.
    project.write(
        {
            "pyproject.toml": "[tool.mypy]\nno_site_packages = true",
            "swarm_types/__init__.pyi": "groupmethod = classmethod",
            "swarm_types/django.pyi": "class SwarmManager: ...",
        }
    )
    done = project.swarm_types("migrate", "shop")
    assert "moved Orders.paid to Order.paid" in done.stdout, done.stdout + done.stderr


def test_emptied_module_stays_while_something_imports_it(folder):
    folder.hide_django()
    folder.migrate(APART | {"shop/apps.py": "from . import managers\n"})
    others = {"shop/apps.py": "from . import managers\n", "shop/managers.py": ""}
    assert folder.read() == folder.texts(TOGETHER | others)


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_diff_deletes_the_emptied_module_when_it_is_applied(folder, capsys):
    folder.hide_django()
    folder.write(APART)
    assert main(Namespace(config_file=None, paths=["."], diff=True)) == 0
    patch, report = capsys.readouterr()
    assert folder.read() == folder.texts(APART)
    assert report.splitlines()[:3] == [
        "shop/managers.py:1: would remove the file: it has nothing left, and nothing imports it",
        "shop/managers.py:4: would remove Orders: it has nothing left",
        "shop/managers.py:5: would move Orders.paid to Order.paid",
    ]
    subprocess.run(["git", "apply", "-p0"], input=patch.encode(), check=True)
    assert folder.read() == folder.texts(TOGETHER)


def test_class_that_a_migration_names_stays(folder):
    migration = """
        import shop.models
        from django.db import migrations

        class Migration(migrations.Migration):
            operations = [
                migrations.AlterModelManagers("Order", managers=[("objects", shop.models.Orders())])
            ]
    """
    after = """
        from django.db import models
        from swarm_types import groupmethod
        from swarm_types.django import SwarmManager


        class Orders(SwarmManager):
            pass


        class Order(models.Model):
            cents = models.IntegerField()
            objects = Orders()

            @groupmethod
            def paid(cls, rows):
                return rows.filter(cents__gt=0)
    """
    others = {"shop/__init__.py": "", "shop/migrations/first.py": migration}
    folder.hide_django()
    report = folder.migrate(others | {"shop/models.py": CASES["manager_alone"].before})
    assert report == ["shop/models.py:5: moved Orders.paid to Order.paid"]
    assert folder.read() == folder.texts(others | {"shop/models.py": after})
    run_on_sqlite(f"import shop.migrations.first\n{PAID}")


TYPED = {
    "pyproject.toml": """
        [tool.mypy]
        strict = true
        plugins = ["swarm_types.mypy", "mypy_django_plugin.main"]

        [tool.django-stubs]
        django_settings_module = "settings"
    """,
    "settings.py": 'INSTALLED_APPS = ["shop"]\n',
    "shop/__init__.py": "",
    "shop/managers.py": """
        from typing import TYPE_CHECKING, Self

        from django.db import models

        if TYPE_CHECKING:
            from .models import Order


        class Orders(models.QuerySet["Order"]):
            def paid(self) -> Self:
                return self.filter(cents__gt=0)

            def above(self, cents: int) -> "Orders":
                return self.paid().filter(cents__gt=cents)

            def revenue(self) -> int:
                return sum(order.cents for order in self)
    """,
    "shop/models.py": APART["shop/models.py"],
    "shop/views.py": """
        from .models import Order


        def takings() -> int:
            return Order.objects.paid().above(5).revenue()
    """,
}


@pytest.mark.slow
def test_project_with_the_plugin_of_django_stubs_still_passes_strict_mypy(project):
    after = """\
        from django.db import models
        from swarm_types import groupmethod
        from swarm_types.django import SwarmManager, SwarmQuerySet


        class Order(models.Model):
            cents = models.IntegerField()
            objects = SwarmManager()

            @groupmethod
            def paid(cls, rows: "SwarmQuerySet[Order]") -> "SwarmQuerySet[Order]":
                return rows.filter(cents__gt=0)

            @groupmethod
            def above(cls, rows: "SwarmQuerySet[Order]", cents: int) -> "SwarmQuerySet[Order]":
                return rows.paid().filter(cents__gt=cents)

            @groupmethod
            def revenue(cls, rows: "SwarmQuerySet[Order]") -> int:
                return sum(order.cents for order in rows)
    """
    project.write(TYPED)
    project.env["PYTHONPATH"] = "."
    done = project.swarm_types("migrate", "shop")
    assert (done.returncode, done.stderr) == (0, "")
    assert (project.root / "shop/models.py").read_text() == dedent(after), done.stdout
    assert not (project.root / "shop/managers.py").exists()
    assert project.mypy("shop") == []
    run_on_sqlite("from shop.views import takings\nassert takings() == 7", project.root)


@pytest.mark.slow
def test_typed_class_that_stays_is_the_type_of_the_rows(project):
    models = """\
        from typing import ClassVar, Self

        from django.db import models


        class Orders(models.QuerySet["Order"]):
            def paid(self) -> Self:
                return self.filter(cents__gt=0)

            def delete(self) -> tuple[int, dict[str, int]]:
                return self.update(cents=0), {}


        class Bills(models.Manager["Bill"]):
            def size(self) -> int:
                return self.count()


        class Order(models.Model):
            cents = models.IntegerField()
            objects = Orders.as_manager()


        class Bill(models.Model):
            objects: ClassVar[Bills] = Bills()
    """
    project.write({name: TYPED[name] for name in ("pyproject.toml", "settings.py")})
    project.write({"shop/__init__.py": "", "shop/models.py": models})
    project.env["PYTHONPATH"] = "."
    done = project.swarm_types("migrate", "shop")
    assert (project.root / "shop/models.py").read_text() == dedent("""\
        from typing import ClassVar, Self

        from django.db import models
        from swarm_types import groupmethod
        from swarm_types.django import SwarmManager, SwarmQuerySet


        class Orders(SwarmQuerySet["Order"]):
            def delete(self) -> tuple[int, dict[str, int]]:
                return self.update(cents=0), {}


        class Order(models.Model):
            cents = models.IntegerField()
            objects = Orders.as_manager()

            @groupmethod
            def paid(cls, rows: Orders) -> Orders:
                return rows.filter(cents__gt=0)


        class Bill(models.Model):
            objects: ClassVar[SwarmManager[Self]] = SwarmManager()

            @groupmethod
            def size(cls, rows: "SwarmQuerySet[Bill]") -> int:
                return rows.count()
        """), done.stdout
    assert project.mypy("shop") == []
