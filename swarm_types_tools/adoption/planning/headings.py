"""The decorators of a group method, in the shortest form that gives it its two names."""

from ..plan import Heading
from ..program import Class
from .importer import Importer


def heading(
    importer: Importer, cls: Class, name: str, attribute: str, *, is_property: bool = False
) -> Heading:
    if name == attribute:
        short = "groupproperty" if is_property else "groupmethod"
        return Heading(name, attribute, (importer.spell(f"swarm_types.{short}", cls),))
    options = f'name="{name}", property=True' if is_property else f'name="{name}"'
    group = importer.spell("swarm_types.group", cls)
    return Heading(name, attribute, (f"{group}({options})", "classmethod"))
