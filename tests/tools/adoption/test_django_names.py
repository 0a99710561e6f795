"""The commands do not import Django, so their tables of its names must keep up with it."""

import json
import subprocess
import sys

from swarm_types_tools.adoption.judging.django import names

LISTING = """
import json
import django
from django.conf import settings
from django.db import models

settings.configure()
django.setup()

class Order(models.Model):
    class Meta:
        app_label = "shop"

found = {
    "rows": [*dir(Order.objects), *dir(Order.objects.all())],
    "queries": list(models.Manager._get_queryset_methods(models.QuerySet)),
    "model": [*dir(Order()), *dir(type(Order)), *dir(models.Model)],
}
print(json.dumps(found))
"""


def test_tables_have_every_name_of_the_installed_django():
    done = subprocess.run([sys.executable, "-c", LISTING], capture_output=True, check=True)
    found = {
        kind: {name for name in listed if not name.endswith("__")}
        for kind, listed in json.loads(done.stdout).items()
    }
    assert found["rows"] - names.OF_QUERY_SETS_AND_MANAGERS == set()
    assert {name for name in found["queries"] if name[0] != "_"} - names.QUERIES == set()
    assert found["model"] - names.OF_MODELS == {"mro"}  # Every class has that from `type`.
