"""A migration changes no behaviour: generated programs give the same values before and after."""

import ast
from argparse import Namespace

import pytest

from swarm_types_tools.adoption import migrate
from swarm_types_tools.adoption.editing import sifting
from swarm_types_tools.adoption.judging import stand_ins
from swarm_types_tools.adoption.judging.django import names as django_names
from swarm_types_tools.adoption.judging.django import sharing
from swarm_types_tools.adoption.planning import early_calls, gains, landing, names, rebasing
from swarm_types_tools.adoption.planning.django import checks, leftovers, migrations
from swarm_types_tools.adoption.program.mentions import class_uses, mocks

from .generated.batch import KINDS, Batch, migrated_numbers

pytestmark = pytest.mark.slow
NUMBERS = range(100)
PART = 10


def nothing(*_):
    return None


FAULTS = {
    "lists": {
        "the element gains the name": (names.Names, "attribute", lambda self, target, name: name),
        "a sibling gains the name": (gains.Gains, "_check", nothing),
        "any default moves": (landing, "_SETTLED", ast.AST),
        "mocks go unseen": (mocks.Mocks, "note", nothing),
        "pydantic goes unseen": (rebasing, "_SIGNS_OF_PYDANTIC", set()),
        "calls at import go unseen": (early_calls, "check", nothing),
        "overrides in tests go unseen": (class_uses.ClassUses, "taking", nothing),
    },
    "wrappers": {
        "the storage always is the wrapper": (stand_ins.StandIns, "has", lambda *_: True),
        "an override of __iter__ goes unseen": (stand_ins.StandIns, "_is_overridden", nothing),
    },
    "query-sets": {
        "queries share a cache": (sharing.Sharing, "obstacle", lambda *_: ""),
        "a related manager creates as any other": (django_names, "CREATING", frozenset()),
        "migrations go unseen": (migrations, "check", nothing),
        "another model loses its methods": (checks, "_check_models", nothing),
        "a manager's private methods move": (checks, "_check_private", nothing),
        "any forwarder goes": (leftovers.Leftovers, "_is_spare", lambda *_: True),
    },
}


@pytest.mark.parametrize("kind", KINDS)
def test_programs_behave_the_same_after_a_migration(tmp_path, kind):
    batch = Batch(tmp_path, range(40), kind)
    assert [line for line in batch.before if "fails to load" in line] == []
    migrated = migrated_numbers(batch.migrate())
    assert batch.changes() == []

    # Leaving everything would keep the behaviour too.
    features = {feature for program in batch.programs for feature in program.features}
    moving = [program for program in batch.programs if program.number in migrated]
    uncovered = features.difference(*(program.features for program in moving))
    assert len(uncovered) < len(features) / 4, sorted(uncovered)
    assert len(moving) > len(batch.programs) / 3
    assert batch.migrate()[-1].startswith("Moved 0 methods"), "a second run changes nothing"


@pytest.mark.parametrize(
    ("kind", "fault"), [(kind, one) for kind in FAULTS for one in FAULTS[kind]]
)
def test_the_programs_show_a_planted_fault(tmp_path, monkeypatch, warm_cache, kind, fault):
    monkeypatch.setattr(sifting, "sift", lambda *given: given[-1])
    monkeypatch.setattr(*FAULTS[kind][fault])

    def changes(numbers):
        batch = Batch(tmp_path / f"from-{numbers[0]}", numbers, kind)
        monkeypatch.chdir(batch.root)
        migrate.main(Namespace(config_file=None, paths=["src"], diff=False))
        return batch.changes()

    # The search ends with the first part that shows the fault.
    assert any(changes(NUMBERS[start : start + PART]) for start in range(0, len(NUMBERS), PART))
