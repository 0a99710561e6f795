"""A migration changes no behaviour: generated programs give the same values before and after."""

import ast
import re
from argparse import Namespace

import pytest

from swarm_types_tools.adoption import migrate
from swarm_types_tools.adoption.editing import sifting
from swarm_types_tools.adoption.planning import gains, landing, names, rebasing
from swarm_types_tools.adoption.program import mentions

from .generated.batch import KINDS, Batch, migrated_numbers

pytestmark = pytest.mark.slow
NUMBERS = range(100)
PART = 10

FAULTS = {
    "the element gains the name": (names.Names, "attribute", lambda self, element, name: name),
    "a sibling gains the name": (gains.Gains, "_check", lambda *_: None),
    "any default moves": (landing, "_SETTLED", ast.AST),
    "mocks go unseen": (mentions, "_MOCKING", re.compile("nothing")),
    "pydantic goes unseen": (rebasing, "_SIGNS_OF_PYDANTIC", set()),
    "calls at import go unseen": (rebasing, "_check_unused", lambda *_: None),
    "overrides in tests go unseen": (mentions.Mentions, "on_class", lambda *_: None),
}


@pytest.mark.parametrize("kind", KINDS)
def test_programs_behave_the_same_after_a_migration(tmp_path, kind):
    batch = Batch(tmp_path, range(60), kind)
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


@pytest.mark.parametrize("fault", FAULTS)
def test_the_programs_show_a_planted_fault(tmp_path, monkeypatch, warm_cache, fault):
    monkeypatch.setattr(sifting, "sift", lambda *given: given[-1])
    monkeypatch.setattr(*FAULTS[fault])

    def changes(numbers):
        batch = Batch(tmp_path / f"from-{numbers[0]}", numbers)
        monkeypatch.chdir(batch.root)
        migrate.main(Namespace(config_file=None, paths=["src"], diff=False))
        return batch.changes()

    # The search ends with the first part that shows the fault.
    assert any(changes(NUMBERS[start : start + PART]) for start in range(0, len(NUMBERS), PART))
