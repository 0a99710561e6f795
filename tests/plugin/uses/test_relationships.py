"""A relationship takes a plain list or set, and gives a swarm."""

import shutil

import pytest

STRICT = '[tool.mypy]\nplugins = ["swarm_types.mypy"]\nstrict = true\n'
INCOMPATIBLE = "Incompatible types in assignment (expression has type"
MISTAKES = [
    'List item 0 has incompatible type "Tag"; expected "Line"  [list-item]',
    f'{INCOMPATIBLE} "set[Line]", variable has type "list[Line]")  [assignment]',
    f'{INCOMPATIBLE} "tuple[Line]", variable has type "list[Line]")  [assignment]',
    f'{INCOMPATIBLE} "list[Tag]", variable has type "set[Tag]")  [assignment]',
    'List item 0 has incompatible type "Line"; expected "Item"  [list-item]',
    'Argument 1 to "append" of "list" has incompatible type "Tag"; expected "Line"  [arg-type]',
    '"RelatedList[Line]" has no attribute "caption"  [attr-defined]',
    '"RelatedList[Line]" has no attribute "totl"  [attr-defined]',
    'Group method "after" of "Line" needs a "SwarmSelect[Line]", not "RelatedList[Line]"  '
    "[swarm-container]",
]
LATER = """
    from typing import assert_type
    from sqlalchemy.ext.orderinglist import ordering_list
    from sqlalchemy.orm import InstrumentedAttribute, Mapped, relationship
    from models import ByPosition, Cart, Item, Line, Order
    from swarm_types.sqlalchemy import RelatedList

    class Basket(Cart):
        kept: Mapped[ByPosition[Item]] = relationship(default_factory=list, viewonly=True)

    basket = Basket(items=[Item()], kept=[Item()])
    basket.kept = [Item()]
    basket.kept.reorder()
    assert_type(basket.items.weight() + basket.kept.weight(), int)
    assert_type(Order.lines, InstrumentedAttribute[RelatedList[Line]])
    swarm: RelatedList[Item] = [Item()]

    class Rush(Order):
        ordered: Mapped[RelatedList[Line]] = relationship(collection_class=ordering_list("id"))
        listed: Mapped[RelatedList[Line]] = relationship(collection_class=list)
"""
NO_SWARM = (
    'This collection_class makes no "RelatedList"; pass a subclass, or none  [swarm-definition]'
)
UNASSIGNABLE = f'{INCOMPATIBLE} "list[Item]", variable has type "RelatedList[Item]")  [assignment]'


@pytest.fixture
def shop(project, checkout):
    project.write({"pyproject.toml": STRICT})
    for name in "models.py", "relationships.py":
        shutil.copy(checkout / "tests/tools/editors/shop" / name, project.root)
    return project


def messages(lines):
    return [line.partition(": error: ")[2] for line in lines]


def test_types_are_exact_with_a_cold_and_a_warm_cache(shop):
    assert messages(shop.mypy("relationships.py")) == MISTAKES
    shop.write({"later.py": LATER})
    assert messages(shop.mypy("later.py")) == [UNASSIGNABLE, NO_SWARM, NO_SWARM]


def test_accepted_statements_run(shop):
    code = "from relationships import *; print(use(Order(), [Line(id=1), Line(id=2)], {Tag()}))"
    done = shop.python("-W", "error", "-c", code)
    assert (done.stdout, done.stderr) == ("1\n", "")
