"""Random programs in which structural extensions, overrides and group methods share one name.

Each definition returns the label of its family, as a value and as a `Literal` type. So
`reveal_type` shows what mypy has resolved, and the result shows what ran.
"""

from random import Random
from typing import NamedTuple

HEADER = """\
from collections.abc import Collection, Iterable, Sequence, Sized
from dataclasses import dataclass, field
from typing import Literal, NotRequired, Optional, Protocol, Self, TypedDict, TypeVar, Union
from typing import reveal_type
from swarm_types import Swarm, SwarmList, SwarmTuple, extend, groupmethod
"""
PROTOCOLS = {"HasA": "a", "HasB": "b", "HasAB": "ab"}
# Extensions of one kind are the hardest to tell apart.
THEMES = [
    ["HasA", "HasB", "Sized"],
    ["HasA", "HasB", "HasAB"],
    ["Dict0", "Dict1", "Dict2"],
    ["HasA", "Sized", "Dict0"],
]
CLASSES, TYPED_DICTS, CALLS = 5, 3, 24


class Call(NamedTuple):
    function: str
    """The function that makes the receiver, and passes it to the one that has the call."""
    lines: tuple[int, int]
    """The line of the call, and the one that makes the receiver."""
    is_plain: bool
    is_upcast: bool
    is_empty: bool


class Program:
    def __init__(self, seed):
        self.name = f"program{seed}"
        self.calls = []
        self._random = Random(seed)
        self._values = {"None": "None"}
        """For each class and TypedDict, an expression of that type."""
        self._members = {"None": {}}
        """For each of them, the type of each attribute or key."""
        self._bases = {}
        self._extended = []
        self._taken = set()
        """The roots of the hierarchies in which some class has a definition."""
        self._single = self._random.sample(self._random.choice(THEMES), 3)
        kinds = [*self._protocols(), *self._classes(), *self._typed_dicts()]
        self.files = {"kinds": kinds, "first": [], "second": []}
        for number in range(self._random.choice([1, 2, 2, 3])):
            self.files[self._random.choice(list(self.files))] += self._extension(number)
        held = [module for module in ("first", "second") if self._random.random() < 0.8]
        self.files["caller"] = [f"import {self.name}_{module}" for module in held]
        for module, lines in self.files.items():
            imports = [f"from {self.name}_kinds import *"] if module != "kinds" else []
            lines[:0] = [*HEADER.splitlines(), *imports]
        for number in range(CALLS):
            self._call(number)

    def _protocols(self):
        for protocol, names in PROTOCOLS.items():
            yield f"class {protocol}(Protocol):"
            yield from (f"    {name}: int" for name in names)

    def _classes(self):
        for number in range(CLASSES):
            name, pick = f"Class{number}", self._random
            base = f"Class{pick.randrange(number)}" if number and pick.random() < 0.4 else ""
            self._bases[name] = [name, *self._bases.get(base, ())]
            self._values[name] = f"{name}()"
            members = self._members[name] = dict(self._members.get(base, {}))
            new = {one: self._type() for one in "ab" if one not in members and pick.random() < 0.5}
            members |= new
            on_self = [one for one in new if pick.random() < 0.4]
            is_dataclass = not on_self and pick.random() < 0.5
            has_defaults = not is_dataclass or pick.random() < 0.4
            if is_dataclass:
                yield "@dataclass"
            yield f"class {name}({base}):"
            yield f'    """{name}"""'
            for one, kind in new.items():
                if one not in on_self:
                    yield f"    {one}: {kind} = " + (
                        f"{kind}()" if has_defaults else "field(init=False)"
                    )
            if on_self:
                yield "    def __init__(self) -> None:"
                yield "        super().__init__()"
                yield from (f"        self.{one} = {new[one]}()" for one in on_self)
            elif base or not has_defaults:  # A dataclass's `__init__` does not call the base's.
                yield "    def __post_init__(self) -> None:"
                yield from (f"        self.{one} = {kind}()" for one, kind in members.items())
                yield "        pass"
            if pick.random() < 0.2:
                members["__len__"] = "int"
                yield "    def __len__(self) -> int: return 1"
            if not base and pick.random() < 0.25:
                self._taken.add(name)
                yield "    @groupmethod"
                yield f'    def who(cls, items: Iterable[Self]) -> Literal["{name}"]:'
                yield f'        return "{name}"'

    def _typed_dicts(self):
        for number in range(TYPED_DICTS):
            name = f"Dict{number}"
            keys = self._random.sample("abc", self._random.choice([1, 1, 2]))
            members = self._members[name] = {key: self._type() for key in keys}
            optional = [key for key in keys if self._random.random() < 0.2]
            given = [f"{key}={kind}()" for key, kind in members.items() if key not in optional]
            self._values[name] = f"{name}({', '.join(given)})"
            yield f"class {name}(TypedDict):"
            for key, kind in members.items():
                yield f"    {key}: {f'NotRequired[{kind}]' if key in optional else kind}"

    def _type(self):
        return "int" if self._random.random() < 0.8 else "str"

    def _shape(self):
        pick = self._random
        if pick.random() < 0.65:
            return [self._single.pop()]
        return pick.sample([*self._values, "HasA"], pick.choice([2, 2, 3]))

    def _extension(self, number):
        """Yield a structural extension, or one of a class, and perhaps an override of it."""
        pick, label = self._random, f"extension{number}"
        is_nominal = number and pick.random() < 0.2 and self._free(self._bases)
        shape = self._take(self._free(self._bases)) if is_nominal else self._shape()
        self._extended.append(shape)
        written = " | ".join(shape)
        union = pick.choice([written, f"Union[{', '.join(shape)}]"]) if shape[1:] else written
        result = f'Literal["{label}"]: return "{label}"'
        yield f'@extend({union}, name="who")'
        yield f"def {label}(items: Iterable[{written}]) -> {result}"
        below = self._free(self._fitting(shape))
        if below and pick.random() < 0.4:
            (cls,) = self._take(below)
            yield f"@extend({cls}, overrides={label})"
            yield f"def override{number}(items: Iterable[{cls}]) -> {result}"

    def _free(self, kinds):
        """Return the classes in whose hierarchy no class has a definition, which might clash."""
        return [
            one for one in kinds if one in self._bases and self._bases[one][-1] not in self._taken
        ]

    def _take(self, classes):
        cls = self._random.choice(classes)
        self._taken.add(self._bases[cls][-1])
        return [cls]

    def _fitting(self, shape):
        """Return the types that are likely to fit. It is for mypy to say which do."""
        return [one for one in self._values if any(self._may_fit(one, each) for each in shape)]

    def _may_fit(self, kind, wanted):
        names = self._members[kind].keys()
        if wanted.startswith("Dict"):
            return kind.startswith("Dict") and self._members[wanted].keys() <= names
        if wanted in PROTOCOLS or wanted == "Sized":
            return kind in self._bases and set(PROTOCOLS.get(wanted, ["__len__"])) <= names
        return wanted in self._bases.get(kind, [kind])

    def _call(self, number):
        pick = self._random
        shape = pick.choice([*self._extended, *self._extended, [pick.choice(list(self._bases))]])
        fitting = self._fitting(shape)
        made = pick.sample(fitting, min(len(fitting), pick.choice([1, 1, 2]))) or shape
        values = [self._values[one] for one in made if one in self._values and pick.random() < 0.6]
        made = shape if pick.random() < 0.25 else made
        element = " | ".join(made)
        declared = " | ".join(pick.choice([made, shape]))
        items = f"[{', '.join(values)}]"
        parts = [f"SwarmTuple[{one}]()" for one in made]
        container, receiver = pick.choice(
            [
                ("Swarm", f"SwarmList[{element}]({items})"),
                ("Swarm", f"SwarmList[{element}]({items})[:]"),
                ("Swarm", f"Swarm[{element}]({items})"),
                ("Swarm", f"plus{number}({parts[0]}, {parts[-1]})"),
                ("Collection", f"SwarmList[{element}]({items})"),
                ("list", f"SwarmList[{declared}]({items})"),
                ("list", items),
                ("Iterable", f"iter({items})"),
            ]
        )
        swarm, lines = f"SwarmTuple[{declared}]", self.files["caller"]
        if receiver.startswith("plus"):
            lines.append(f"def plus{number}(a: {swarm}, b: {swarm}) -> {swarm}: return a + b")
        lines.append(f"def call{number}(items: {container}[{declared}]) -> object:")
        lines.append("    return reveal_type(items.who())")
        lines.append(f"def make{number}() -> object: return call{number}({receiver})")
        is_plain, place = receiver.startswith(("[", "iter")), (len(lines) - 1, len(lines))
        is_upcast = declared != element and container != "list" and not is_plain
        self.calls.append(Call(f"make{number}", place, is_plain, is_upcast, not values))
