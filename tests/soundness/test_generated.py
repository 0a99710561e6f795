"""On generated programs, mypy, the runtime, the compiler and a model of the lookup agree."""

import pickle
import re
import shutil
from functools import partial
from importlib.util import find_spec
from itertools import pairwise

import pytest

from .faults import HALF_TYPED_FAULTS, PLUGIN_FAULTS, RUNTIME_FAULTS
from .generated import positions
from .generated.batch import BUILT, HALF_TYPED, SOURCE, TYPED, Batch
from .generated.generator import CALLS_PER_PROGRAM, generate
from .generated.half_typed import settings
from .generated.verdict import Verdict

PROGRAMS = 31


@pytest.fixture(scope="module")
def batch(made_once):
    programs = [generate(seed) for seed in range(PROGRAMS)]

    def fill(folder):
        answers = Batch(folder, programs).answers()
        (folder / "answers.pickle").write_bytes(pickle.dumps(answers))
        Batch(folder, programs=[]).check(cache=folder / "library-cache")

    return Batch(made_once("generated", fill), programs)


@pytest.fixture(scope="module")
def answers(batch):
    return pickle.loads((batch.root / "answers.pickle").read_bytes())


def judge(batch, answers):
    verdict = Verdict()
    verdict.add(batch, answers)
    return verdict


def test_all_answers_agree(batch, answers):
    verdict = judge(batch, answers)
    assert list(map(str, verdict.disagreements)) == []
    assert verdict.calls.total() == PROGRAMS * CALLS_PER_PROGRAM


def test_the_calls_reach_every_outcome(batch, answers):
    calls = judge(batch, answers).calls
    for how in "accepted", "accepted with a note, compiled":
        assert calls[f"{how}: ran the resolved method"] >= 50
        assert calls[f"{how}: ran an override"] >= 20
    assert calls["accepted: ran the receiver's own attribute"] >= 10
    assert {each.removeprefix("rejected: ") for each in calls if "rejected" in each} == {
        "a definition that the call loads",
        "arg-type",
        "attr-defined",
        "call-arg",
        "call-overload",
        "swarm-container",
        "swarm-definition",
        "swarm-element",
        "swarm-instance",
        "the receiver's construction",
        "union-attr",
    }


def test_the_half_typed_calls_reach_every_rule(batch, answers):
    calls = judge(batch, answers).calls
    by_elements = [
        "one class",
        "a shared class",
        "equally specific classes",
        "above equally specific classes",
        "no shared method",
    ]
    assert {each.removeprefix("half typed: ") for each in calls if "half typed" in each} == {
        "the receiver's own attribute",
        "a swarm",
        "another object",
        "the declared type, which fits",
        "the declared type, on a fake",
        "the declared type, not looked into",
        "no type, an iterator",
        "no type, empty, one definition",
        "no type, empty, several definitions",
        *(f"{why}, {how}" for why in ("no type", "a wrong type") for how in by_elements),
    }


FEATURES = {
    "several bases": r"class K\d+\(K\d+, K\d+",
    "super()": r"super\(\)\.",
    "name=": r"@group\(name=",
    "a property": r"@group\(.*property=True",
    "@groupmethod": r"@groupmethod\n",
    "@groupproperty": r"@groupproperty\n",
    "an abstract method": r"@abstractmethod",
    "an extension that overrides": r"@extend\(.*overrides=",
    "an import that leaves only the package": r"\nimport program\d+\.extensions\d\n",
    "an import of a constant": r"import CONSTANT as",
    "a slice of a class with a constructor": r"first: Tank.*\n.*= first(\[1:\]| \* 2|\.copy)",
    "an import for mypy alone": r"if TYPE_CHECKING:",
    "a user's container": r"class Tank\d\(deque\[E\], Swarm\[E\]\)",
    "a SwarmTuple": r"made = SwarmTuple\[",
    "an empty swarm": r"= \[\]\n    made = Swarm",
    "a union of elements": r"receiver: \w+\[K\d+ \| K\d+\]",
    "a union of receivers": r"receiver: .*\] \| ",
    "a type variable": r"receiver: \w+\[T\d\]",
    "Self": r"receiver: list\[Self\]",
    "an override with other parameters": r"loud: int = 0.*\n.*super\(\)",
    "overloads": r"@overload",
    "a generic element class": r"made = SwarmList\[K\d+\[int\]\]",
    "an import cycle for mypy": r"TYPE_CHECKING:\n    from . import calls",
    "an import cycle at run time": r"\nfrom . import classes",
    "narrowing": r"assert isinstance\(receiver, Swarm",
    "an operator after an upcast": r"first: Swarm\[.*\n.*\) [+|^] second",
    "Chainable after an upcast": r"first: Swarm\[.*\n.*first.(where|sorted_by)",
    "type(swarm)(items)": r"type\(first\)",
    "the same for a generic container": r"first: Tank\d\[.*\n.*= (type\(first\)|first.__class__)",
    "a generic alias": r"TypeAliasType.*Same\[",
    "a quoted alias": r'TypeAliasType\("\w+", "',
    "Annotated as a constructor": r"made = Made\d",
    "an element that is a collection": r"made = Pack\d",
    "an attrs container": r"@attrs.define\nclass Tank\d\(Swarm\[E\]",
    "a decorator without wraps": r"@without_wraps",
    "a call in the element's class body": r'receiver: "list\[Host',
    "a class under TYPE_CHECKING": r"if TYPE_CHECKING:\n    class Absent.*\n(?!else)",
    "a class chosen by the platform": r"if sys.platform == .*\n    class Absent.*\nelse:",
    "a missing optional import": r"from .optional import Absent",
    "check_untyped_defs": r"check-untyped-defs=True",
    "a dict in half-typed code": r"lambda: dict.fromkeys",
    "a user's container there": r"lambda: Tank\d",
    "an element that is a collection there": r"lambda: Pack\d",
    "an iterator that has a length": r"lambda: SizedIterator",
    "an iterable that is no collection": r"lambda: OnlyIterable",
}


def test_the_programs_use_every_feature(batch):
    text = "\n".join(line for source in batch.sources.values() for line in source.lines)
    assert [name for name, pattern in FEATURES.items() if not re.search(pattern, text)] == []


def test_the_calls_stand_in_every_position(batch):
    used = {call.position for module, _ in batch.modules.values() for call in module.calls}
    assert used == {*positions.IN_THE_FUNCTION, *positions.IN_AN_INNER_SCOPE}


def test_the_half_typed_calls_stand_in_every_setting_and_position(batch):
    sites = [site for part in batch.half_typed.values() for site in part.sites]
    assert {site.setting for site in sites} == set(settings.SETTINGS)
    assert {site.branch for site in sites} == {None, *settings.SKIPPED, settings.DEAD_BY_CLASS}
    assert {site.position for site in sites} == {
        *positions.IN_THE_FUNCTION,
        *positions.IN_AN_INNER_SCOPE,
        *settings.SKIPPED_POSITIONS,
    }


def test_a_seed_always_gives_the_same_program():
    first, again, other = (
        [source.lines for source in Batch(None, [program]).sources.values()]
        for program in map(generate, [7, 7, 8])
    )
    assert first == again != other


def copy_package(folder, package):
    shutil.copytree(find_spec(package).submodule_search_locations[0], folder / package)


def broken_copy(folder, module, right, wrong):
    """Copy the package of `module` into `folder`, with the code `right` replaced."""
    package, _, name = module.partition(".")
    copy_package(folder, package)
    path = folder / package / f"{name.replace('.', '/')}.py"
    text = path.read_text(encoding="utf-8")
    assert text.count(right) == 1, f"{module} has changed: write this fault anew"
    path.write_text(text.replace(right, wrong), encoding="utf-8")
    return folder


def found_wrong(batch, answers_for, awaited, code=TYPED):
    """Return who is found wrong. It stops at the first programs that show all of `awaited`."""
    found = set()
    for start, end in pairwise([0, 1, 3, 7, 12, 19, PROGRAMS]):
        part = Batch(batch.root, batch.programs[start:end], [code])
        found |= {each.party for each in judge(part, answers_for(part)).disagreements}
        if found >= awaited:
            break
    return found


@pytest.fixture
def with_runtime(answers):
    """Returns the answers for a part of the batch, when it runs on the runtime in `product`."""

    def answers_for(product, part):
        return answers._replace(plain=part.run(SOURCE, product), compiled=part.run(BUILT, product))

    return answers_for


@pytest.fixture
def with_compiled_runtime(answers):
    """Like `with_runtime`, for a fault in what only compiled code calls."""

    def answers_for(product, part):
        return answers._replace(compiled=part.run(BUILT, product))

    return answers_for


@pytest.fixture
def with_plugin(batch, answers, tmp_path):
    """Returns the answers for a part of the batch, when the plugin in `product` checks it."""
    cache = shutil.copytree(batch.root / "library-cache", tmp_path / "cache")

    def answers_for(product, part):
        return answers._replace(messages=part.check(product, cache))

    return answers_for


@pytest.mark.slow
@pytest.mark.parametrize("fault", RUNTIME_FAULTS)
def test_the_check_fails_if_the_runtime(batch, with_runtime, tmp_path, fault):
    (module, right, wrong), parties = RUNTIME_FAULTS[fault]
    product = broken_copy(tmp_path, f"swarm_types.{module}", right, wrong)
    assert found_wrong(batch, partial(with_runtime, product), parties) >= parties


@pytest.mark.slow
@pytest.mark.parametrize("fault", HALF_TYPED_FAULTS)
def test_the_check_fails_if_half_typed_code(batch, with_compiled_runtime, tmp_path, fault):
    module, right, wrong = HALF_TYPED_FAULTS[fault]
    product = broken_copy(tmp_path, f"swarm_types.{module}", right, wrong)
    answers_for = partial(with_compiled_runtime, product)
    assert found_wrong(batch, answers_for, {"compiled"}, HALF_TYPED) == {"compiled"}


@pytest.mark.slow
@pytest.mark.parametrize("fault", PLUGIN_FAULTS)
def test_the_check_fails_if_the_plugin(batch, with_plugin, tmp_path, fault):
    (module, right, wrong), parties = PLUGIN_FAULTS[fault]
    product = broken_copy(tmp_path, f"swarm_types_mypy.{module}", right, wrong)
    assert found_wrong(batch, partial(with_plugin, product), parties) >= parties


@pytest.mark.slow
def test_the_search_for_a_fault_finds_none_in_sound_copies(
    batch, with_runtime, with_compiled_runtime, with_plugin, tmp_path
):
    """Otherwise the parts, the copies or the cache could pass for any fault."""
    copy_package(tmp_path / "runtime", "swarm_types")
    copy_package(tmp_path / "plugin", "swarm_types_mypy")
    assert found_wrong(batch, partial(with_runtime, tmp_path / "runtime"), {"python"}) == set()
    assert found_wrong(batch, partial(with_plugin, tmp_path / "plugin"), {"mypy"}) == set()
    answers_for = partial(with_compiled_runtime, tmp_path / "runtime")
    assert found_wrong(batch, answers_for, {"compiled"}, HALF_TYPED) == set()


@pytest.mark.slow
def test_the_command_prints_the_counts(project, checkout):
    command = "-m", "tests.soundness.generated", "--calls", "71", "--seed", "1000"
    done = project.python(*command, cwd=checkout)
    *counts, summary = done.stdout.splitlines()
    assert (done.returncode, done.stderr) == (0, "")
    assert sum(int(line.split()[0]) for line in counts) == 140
    assert re.fullmatch(r"140 calls and \d+ definitions .* in 2 programs: 0 disagreements", summary)
