"""What a method of `Chainable` costs, against the plain Python that it replaces."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from random import Random

from swarm_types import Chainable, SwarmList

from .measure import Row, ratio, statement


class Wolf(Chainable):
    def __init__(self, age: int) -> None:
        self.age = age


class Dire(Wolf): ...


def _partition(wolves: list[Wolf], keep: Callable[[Wolf], bool]) -> tuple[list[Wolf], list[Wolf]]:
    kept, others = [], []
    for wolf in wolves:
        if keep(wolf):
            kept.append(wolf)
        else:
            others.append(wolf)
    return kept, others


def _group_by(wolves: list[Wolf], key: Callable[[Wolf], Hashable]) -> dict[Hashable, list[Wolf]]:
    groups = defaultdict(list)
    for wolf in wolves:
        groups[key(wolf)].append(wolf)
    return groups


def _by_class(wolves: list[Wolf]) -> dict[type, list[Wolf]]:
    groups: dict[type, list[Wolf]] = defaultdict(list)
    for wolf in wolves:
        groups[type(wolf)].append(wolf)
    return groups


def _shuffled(wolves: list[Wolf], random: Random) -> list[Wolf]:
    mixed = list(wolves)
    random.shuffle(mixed)
    return mixed


_JOBS = {
    "where": ("xs.where(is_odd)", "[x for x in xs if is_odd(x)]"),
    "sorted_by": ("xs.sorted_by(age)", "sorted(xs, key=age)"),
    "shuffled": ("xs.shuffled(random)", "shuffled(xs, random)"),
    "partition": ("xs.partition(is_odd)", "partition(xs, is_odd)"),
    "group_by, 10 keys": ("xs.group_by(last_digit)", "group_by(xs, last_digit)"),
    "group_by, 1,000 keys": ("xs.group_by(age)", "group_by(xs, age)"),
    "of_class": ("xs.of_class(Dire)", "[x for x in xs if isinstance(x, Dire)]"),
    "by_class": ("xs.by_class()", "by_class(xs)"),
}


def rows() -> Iterator[Row]:
    random = Random(0)
    wolves = [random.choice([Wolf, Dire])(age) for age in random.sample(range(1000), 1000)]
    names = {
        "is_odd": lambda wolf: wolf.age % 2,
        "age": lambda wolf: wolf.age,
        "last_digit": lambda wolf: wolf.age % 10,
        "random": random,
        "Dire": Dire,
        "shuffled": _shuffled,
        "partition": _partition,
        "group_by": _group_by,
        "by_class": _by_class,
    }
    for what, (chained, plain) in _JOBS.items():
        subject = statement(chained, xs=SwarmList[Wolf](wolves), **names)
        figure = ratio(subject, statement(plain, xs=wolves, **names))
        yield Row(f"{what}, 1,000 elements", "plain Python", figure, 1.3)
