"""PyYAML writes every kind of swarm, and loads what each release has written."""

import json
import runpy
from pathlib import Path

import pytest
import yaml

PICKLES = Path(__file__).parents[1] / "runtime" / "pickles"
KINDS = list(runpy.run_path(str(PICKLES / "pickled_pond.py"))["CARRIERS"])
CALLED = ("Herring", ["Ann", "Bo"])


@pytest.fixture
def kinds(monkeypatch):
    monkeypatch.syspath_prepend(PICKLES)
    import pickled_pond

    return pickled_pond


def facts(swarm):
    return type(swarm), swarm.roll_call(), getattr(swarm, "__dict__", {})


def frozen_texts():
    for path in sorted(Path(__file__).with_name("frozen_yaml").glob("*.json")):
        for kind, text in json.loads(path.read_text(encoding="utf-8")).items():
            yield pytest.param(kind, text, id=f"{path.stem} {kind}")


@pytest.mark.parametrize("kind", KINDS)
def test_round_trip_keeps_class_element_type_and_state(kinds, kind):
    swarm = kinds.sample(kind)
    assert facts(yaml.unsafe_load(yaml.dump(swarm))) == facts(swarm)


@pytest.mark.parametrize(("kind", "text"), list(frozen_texts()))
def test_yaml_of_an_earlier_release_loads(kinds, kind, text):
    loaded = yaml.unsafe_load(text)
    assert loaded.roll_call() == CALLED
    if kind in KINDS:
        assert facts(loaded) == facts(kinds.sample(kind))
    else:
        ann, bo = loaded
        assert (ann.friend is bo, bo.friend is ann) == (True, True)
