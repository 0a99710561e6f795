"""Programs that are Django apps with a query set or a manager of their own."""

import random
import re
from textwrap import indent

from . import model_parts
from .model_parts import ABSTRACT, DATA_MIGRATION, FIELDS, IN_MIGRATIONS, KIN, RELATIONS, WIRINGS
from .programs import block, lines, numbered, some, table, tests_of
from .query_set_parts import ALWAYS, MANAGER_METHODS, METHODS, PAIRS, QUERY_SET_METHODS

LAYOUTS = "models.py", "managers.py", "managers.py, imported whole"
ANNOTATIONS = "Self", "quoted class", "no annotations"
MIGRATIONS = "no manager in migrations", "use_in_migrations", "data migration"

TOP = """\
import logging
import typing
from django.db import models, transaction
from django.db.models import F, Q
from django.utils import timezone
logger = logging.getLogger(__name__)
LIMIT$ = 250
"""
# A method that comes here from managers.py must not take these for its own.
TOP_OF_MODELS = """\
import logging
from datetime import timezone
from django.db import models
logger = logging.getLogger(__name__)
LIMIT$ = 50
"""
OWNERS = """\
class Customer$(models.Model):
    name = models.TextField()
class Tag$(models.Model):
    name = models.TextField()
"""
TEST = "from unittest import mock\nfrom shop$.models import Order$\n"
PROBING = """\
import copy, pickle
from functools import partial
from django.db.models import Prefetch
from django_probing import fetched, observe, owner, render, wait
from shop$.models import *
import check$
customer, tag = partial(owner, Customer$), partial(owner, Tag$)
"""
_CLASS_NAME = r"\b[A-Z]\w*\$(?:QuerySet|Manager)\b"


def generate(number):
    """Return the program that the seed `number` gives."""
    draw = random.Random(number)
    wired = draw.choice([*WIRINGS])
    wiring = WIRINGS[wired]
    layout, annotations = draw.choice(LAYOUTS), draw.choice(ANNOTATIONS)
    in_query_set, in_manager, methods = _methods(draw, wiring)
    kin = some(draw, KIN, 0.12)
    is_abstract = draw.random() < 0.15
    # Django can write a manager into a migration only if a class statement has made it.
    migration = draw.choice(MIGRATIONS if wiring.objects == "Order$Manager()" else MIGRATIONS[:1])
    if migration != "no manager in migrations":
        in_manager.append(IN_MIGRATIONS)
    in_app = [KIN[name] for name in kin] + ([ABSTRACT] if is_abstract else [])

    parts = [*in_query_set, *in_manager, *in_app]
    classes = _classes(wiring, annotations, in_query_set, in_manager, in_app)
    modules = _modules(layout, classes, _models(wiring, parts, is_abstract))
    files = {f"src/shop$/{name}.py": text for name, text in modules.items()}
    files |= {"src/shop$/__init__.py": "", "src/shop$/migrations/__init__.py": ""}
    if migration == "data migration":
        receiver = "orders.all()" if wiring.query_set else "orders"
        files["src/shop$/migrations/0002_data.py"] = DATA_MIGRATION.replace("RECEIVER", receiver)
    tests, probes = _observations(wiring, in_query_set, in_manager, in_app)
    files["tests/check$.py"] = tests.replace("HOME", layout.partition(".")[0])
    files["unseen/probe$.py"] = probes
    features = {wired, layout, annotations, migration, *methods, *kin}
    return numbered(number, features | ({"abstract model"} if is_abstract else set()), files)


def _methods(draw, wiring):
    """Return the parts of the query set, those of the manager, and the names of the drawn ones."""
    in_query_set, in_manager = [wiring.in_query_set], [wiring.in_manager]
    names = draw.sample([*METHODS], 4)
    main_class = in_query_set if wiring.query_set else in_manager
    main_class += [*ALWAYS, *(METHODS[name] for name in names)]
    if wiring.query_set:
        for name in draw.sample([*QUERY_SET_METHODS], draw.randint(0, 3)):
            in_query_set.append(QUERY_SET_METHODS[name])
            names.append(name)
    if wiring.manager:
        for name in draw.sample([*MANAGER_METHODS], draw.randint(0, 3)):
            in_manager.append(MANAGER_METHODS[name])
            names.append(name)
    if wiring.query_set and wiring.manager:
        for name in some(draw, PAIRS, 0.2):
            in_query_set.append(PAIRS[name][0])
            in_manager.append(PAIRS[name][1])
            names.append(name)
    return in_query_set, in_manager, names


def _classes(wiring, annotations, in_query_set, in_manager, in_app):
    parts = [*in_query_set, *in_manager, *in_app]
    rows = '"Order$QuerySet"' if wiring.query_set else '"models.QuerySet[Order$]"'
    text = lines(part.above for part in parts)
    if wiring.query_set:
        header = f"class Order$QuerySet({wiring.query_set}):"
        text += block(header, [part.code for part in in_query_set])
        text = text.replace("ROWS", "typing.Self" if annotations == "Self" else rows)
    if wiring.manager:
        header = f"class Order$Manager({wiring.manager}):"
        text += block(header, [part.code for part in in_manager]).replace("ROWS", rows)
    text += lines(part.below for part in parts)
    if annotations == "no annotations":
        return re.sub(r'(?m) -> .*(?=:$)|: (int|typing\.Any)\b|\["Order\$"\]', "", text)
    return text


def _models(wiring, parts, is_abstract):
    objects = f"objects = {wiring.objects}"
    meta = block("class Meta:", ["ordering = ['id']", *(part.in_meta for part in parts)])
    own = [part.in_model for part in parts]
    if is_abstract:
        abstract = "class Meta:\n    abstract = True"
        text = block("class Priced$(models.Model):", [FIELDS, objects, abstract])
        # Otherwise a manager of the model itself would become the default.
        meta += "    default_manager_name = 'objects'"
        text += block("class Order$(Priced$):", [RELATIONS, *own, meta])
    else:
        text = block("class Order$(models.Model):", [FIELDS, RELATIONS, objects, *own, meta])
    text += lines(part.after_model for part in parts)
    fields = indent(FIELDS, "    ").strip()
    return OWNERS + text.replace("FIELDS", fields).replace("OBJECTS", objects)


def _modules(layout, classes, models):
    if layout == "models.py":
        return {"models": TOP + classes + models}
    managers = f"{TOP}if typing.TYPE_CHECKING:\n    from .models import Order$\n{classes}"
    if layout == "managers.py":
        names = ", ".join(sorted({*re.findall(_CLASS_NAME, models)}))
        models = f"from .managers import {names}\n{models}"
    else:
        models = "from . import managers\n" + re.sub(_CLASS_NAME, r"managers.\g<0>", models)
    return {"managers": managers, "models": TOP_OF_MODELS + models}


def _observations(wiring, in_query_set, in_manager, in_app):
    """Return the tests and the probes.

    A method is called only where it is to be found at first, as other receivers may gain it.
    """
    parts = [*in_query_set, *in_manager, *in_app]
    more = [manager for part in parts for manager in part.managers]
    managers = [*model_parts.MANAGERS, *more]
    query_sets = [*model_parts.QUERY_SETS, *(f"{manager}.all()" for manager in more)]
    if wiring.copies_methods:
        query_sets += managers

    tests, test_calls = tests_of(parts, "rows")
    tested = dict(zip([part for part in parts if part.test], test_calls, strict=True))
    probes = PROBING
    for group, receivers in (in_query_set, query_sets), (in_manager + in_app, managers):
        calls = [call for part in group for call in part.calls]
        calls += [f"check$.{tested[part]}" for part in group if part.test]
        probes += f"observe($, {table(receivers)}, {table(calls, 'rows')})\n"
    once = [*model_parts.PROBES, *(probe for part in parts for probe in part.probes)]
    once += model_parts.QUERY_SET_PROBES if wiring.query_set else ()
    probes += f"observe($, {table(['None'])}, {table(once, 'rows')})\n"
    return TEST + tests, probes
