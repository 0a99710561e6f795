"""Classes that a library builds or rebuilds take group methods like any other."""

SOURCE = """
import dataclasses, enum, pickle
from typing import NamedTuple, Self, assert_type
import attrs, pydantic
from swarm_types import Group, Swarm, SwarmList, each, group, menu
"""

CLASS = """
{decorator}
class {name}({base}):
    {body}

    def doubled(self) -> int:
        return 2 * self.{field}

    @group(name="doubled")
    @classmethod
    def doubled_all(cls, items: Group[Self], extra: int) -> tuple[type[Self], int]:
        return cls, sum(each(items).doubled()) + extra

    @group(property=True)
    @classmethod
    def total(cls, items: Group[Self]) -> int:
        return sum(item.{field} for item in items)

def report_{name}() -> None:
    items = pickle.loads(pickle.dumps(SwarmList[{name}]({items})))
    swarm = Swarm[{name}](items)
    cls, doubled = assert_type(swarm.doubled(1), tuple[type[{name}], int])
    offered = {{item.kind for item in menu(swarm) if item.name in ("doubled", "total")}}
    print(cls.__name__, cls is {name}, doubled, items[1:].total, sorted(offered), {fields})

report_{name}()
"""

DATACLASS = "[field.name for field in dataclasses.fields(cls)]"
ATTRS = "list(attrs.fields_dict(cls))"
KINDS = {
    "Dataclass": ("@dataclasses.dataclass", "", DATACLASS),
    "Slotted": ("@dataclasses.dataclass(slots=True)", "", DATACLASS),
    "Frozen": ("@dataclasses.dataclass(frozen=True, slots=True)", "", DATACLASS),
    "Attrs": ("@attrs.define", "", ATTRS),
    "FrozenAttrs": ("@attrs.frozen", "", ATTRS),
    "Named": ("", "NamedTuple", "list(cls._fields)"),
    "Model": ("", "pydantic.BaseModel", "list(cls.model_fields)"),
    "Validated": ("@pydantic.dataclasses.dataclass(slots=True)", "", DATACLASS),
}
ENUMS = {"Plain": "enum.Enum", "Number": "enum.IntEnum", "Bits": "enum.Flag"}

OVERRIDE = """
{decorator}
class Sub{name}({name}):
    @group(name="doubled")
    @classmethod
    def doubled_all(cls, items: Group[Self], extra: int) -> tuple[type[Self], int]:
        return cls, -super(Sub{name}, cls).doubled_all(items, extra)[1]

print("Sub{name}", SwarmList[Sub{name}]([Sub{name}(weight=2)]).doubled(1)[1])
"""


def test_group_methods_are_checked_and_run_and_are_no_fields(project):
    parts, expected = [SOURCE], []
    offered = ["group method", "group property", "method"]
    for name, (decorator, base, fields) in KINDS.items():
        items = f"[{name}(weight=1), {name}(weight=2)]"
        given = {"body": "weight: int", "field": "weight", "items": items, "fields": fields}
        parts.append(CLASS.format(name=name, decorator=decorator, base=base, **given))
        parts.append(OVERRIDE.format(name=name, decorator=decorator))
        expected += [f"{name} True 7 2 {offered} ['weight']", f"Sub{name} -5"]
    for name, base in ENUMS.items():
        given = {"body": "A = 1; B = 2", "field": "value", "fields": "list(cls.__members__)"}
        parts.append(CLASS.format(name=name, decorator="", base=base, items=name, **given))
        expected.append(f"{name} True 7 2 {offered} ['A', 'B']")
    project.write(
        {
            "main.py": "".join(parts),
            "pyproject.toml": '[tool.mypy]\nplugins = ["swarm_types.mypy", "pydantic.mypy"]\n',
        }
    )
    done = project.python("-W", "error", "main.py")
    assert (done.stdout.splitlines(), done.stderr) == (expected, "")
    assert project.mypy("--strict", "main.py") == []
