import functools
import importlib
import inspect
import sys
import textwrap
from decimal import Decimal

import pytest

from swarm_types import Swarm, SwarmList, common_class, element_type, extend


@pytest.fixture
def classes():
    class Money: ...

    class Euro(Money): ...

    return Money, Euro


class School(SwarmList):
    """Finds its group methods another way than the package's own carriers."""


def swarms_of(cls):
    return [Swarm([], of=cls), SwarmList(of=cls), School(of=cls)]


def test_extension_of_a_builtin_class_sets_nothing_on_it():
    @extend(Decimal)
    def sum_of_amounts(amounts, start=0):
        return sum(amounts, start)

    assert Swarm[Decimal]([Decimal(2)]).sum_of_amounts(start=1) == 3
    assert sum_of_amounts([4]) == 4
    assert not hasattr(Decimal, "sum_of_amounts")


def test_swarms_made_earlier_see_an_extension_and_its_override(classes):
    money, euro = classes
    inspect.get_annotations(money)  # From 3.14, Python caches these in the class at the first read.
    before = dict(vars(money))
    moneys, euros = swarms_of(money), swarms_of(euro)
    assert not any(hasattr(swarm, "total") for swarm in euros)

    @extend(money)
    def total(amounts):
        return "money"

    assert [swarm.total() for swarm in euros] == ["money"] * 3

    @extend(euro, overrides=total)
    def euro_total(amounts):
        return f"euro, {total(amounts)}"

    assert [swarm.total() for swarm in euros] == ["euro, money"] * 3
    assert [swarm.total() for swarm in moneys] == ["money"] * 3
    assert dict(vars(money)) == before


def test_name_and_property_pass_to_an_override(classes):
    money, euro = classes

    @extend(money, name="unit", property=True)
    def money_unit(amounts):
        return "any"

    @extend(euro, overrides=money_unit)
    @functools.cache
    def euro_unit(amounts):
        return "EUR"

    assert (Swarm([], of=money).unit, Swarm([], of=euro).unit) == ("any", "EUR")


def test_second_extension_without_overrides_is_a_clash(classes):
    money, euro = classes

    def first(amounts): ...
    def second(amounts): ...

    first.__qualname__, second.__qualname__ = "first", "second"
    extend(money, name="total")(first)
    with pytest.raises(TypeError) as caught:
        extend(euro, name="total")(second)
    assert str(caught.value) == (
        f"group method 'total' of Euro has two unrelated definitions, {__name__}.first and "
        f"{__name__}.second: give one overrides= or another name="
    )


def test_numbers_find_the_extensions_of_what_mypy_promotes_them_to():
    class Level(int): ...

    class Levels(SwarmList[Level]): ...

    early = Levels()
    assert not hasattr(early, "kind_of_number")

    @extend(complex)
    def kind_of_number(numbers):
        return "complex"

    def kinds():
        classes = complex, float, int, bool, int | float, int | complex
        return [swarm.kind_of_number() for swarm in (*(SwarmList[c]() for c in classes), early)]

    assert kinds() == ["complex"] * 7

    @extend(float, overrides=kind_of_number)
    def of_floats(numbers):
        return "float"

    @extend(Level, overrides=of_floats)
    def of_levels(numbers):
        return "level"

    assert kinds() == ["complex", "float", "float", "float", "float", "complex", "level"]
    assert not hasattr(SwarmList[Decimal](), "kind_of_number")


def test_ints_pass_where_a_swarm_asks_for_floats():
    class Prices(SwarmList[float]): ...

    assert element_type(Prices(of=int)) is int
    found = [common_class(items, bound=float) for items in ([1, 2.5], [True, 1], [])]
    assert found == [float, int, float]


def test_reloading_a_module_is_no_clash(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "coins.py").write_text("class Coin: ...\nclass Cent(Coin): ...")

    def write(function, result):
        (tmp_path / "coin_sums.py").write_text(
            "from coins import *\nfrom swarm_types import extend\n"
            f"@extend(Coin, name='worth')\ndef {function}(coins): return {result}\n"
            f"@extend(Cent, overrides={function})\ndef of_cents(coins): return -{result}\n"
        )

    write("worth", 1)
    module = importlib.import_module("coin_sums")
    coins, cents = SwarmList(of=module.Coin), SwarmList(of=module.Cent)
    results = [(coins.worth(), cents.worth())]
    for function, result in ("worth", 2), ("renamed", 3):
        write(function, result)
        importlib.reload(module)
        results.append((coins.worth(), cents.worth()))
    assert results == [(1, -1), (2, -2), (3, -3)]


def test_two_overrides_on_one_class_clash():
    class Coin: ...

    class Cent(Coin): ...

    @extend(Coin)
    def worth(coins): ...

    @extend(Cent, overrides=worth)
    def first(coins):
        return 1

    def second(coins): ...

    with pytest.raises(TypeError, match=r"^group method 'worth' of Cent has two overrides, "):
        extend(Cent, overrides=worth)(second)
    assert SwarmList[Cent]().worth() == 1


WITHOUT_WRAPS = {
    "a closure": (
        "def logged(function):\n def inner(coins): return function(coins)\n return inner",
        "logged.<locals>.inner",
    ),
    "an object": ("from functools import partial as logged", "a partial object"),
    "a lambda": (
        "logged = lambda function: lambda coins: function(coins)",
        "<lambda>.<locals>.<lambda>",
    ),
}


@pytest.mark.parametrize("decorator", WITHOUT_WRAPS)
def test_extension_under_a_decorator_without_wraps_is_refused(decorator):
    class Coin: ...

    names = {"__name__": "bank", "extend": extend, "Coin": Coin}
    exec(WITHOUT_WRAPS[decorator][0], names)
    with pytest.raises(TypeError) as caught:
        exec("@extend(Coin)\n@logged\ndef worth(coins): return 100", names)
    assert str(caught.value) == (
        f"@extend cannot tell the name of this extension, as it got {WITHOUT_WRAPS[decorator][1]}: "
        'use functools.wraps in the decorator below it, or pass the name, as in name="total"'
    )


@pytest.mark.parametrize("decorator", WITHOUT_WRAPS)
def test_extension_under_a_decorator_without_wraps_may_be_given_its_name(decorator):
    class Coin: ...

    class Cent(Coin): ...

    names = {"__name__": "bank", "extend": extend, "Coin": Coin, "Cent": Cent}
    exec(WITHOUT_WRAPS[decorator][0], names)
    source = """
        @extend(Coin, name="worth")
        @logged
        def worth(coins): return 100
        @extend(Coin, name="weight")
        @(lambda function: logged(function))
        def weight(coins): return 7
        @extend(Cent, overrides=worth)
        @logged
        def worth_of_cents(coins): return 1
    """
    exec(textwrap.dedent(source), names)
    coins, cents = SwarmList[Coin](), SwarmList[Cent]()
    assert (coins.worth(), coins.weight(), cents.worth(), cents.weight()) == (100, 7, 1, 7)
    assert not hasattr(coins, "inner")


@pytest.mark.parametrize("decorator", WITHOUT_WRAPS)
@pytest.mark.parametrize("second", ["Coin", "Cent"])
def test_two_extensions_under_a_decorator_without_wraps_clash(decorator, second):
    class Coin: ...

    class Cent(Coin): ...

    names = {"__name__": "bank", "extend": extend, "Coin": Coin, "Cent": Cent}
    exec(WITHOUT_WRAPS[decorator][0], names)
    source = "".join(
        f"@extend({cls}, name='worth')\n@logged\ndef {function}(coins): return 100\n"
        for cls, function in [("Coin", "worth"), (second, "value")]
    )
    with pytest.raises(TypeError) as caught:
        exec(source, names)
    assert str(caught.value) == (
        f"group method 'worth' of {second} has two unrelated definitions, bank.worth (line 1) and "
        "bank.worth (line 4): give one overrides= or another name="
    )


def test_extension_that_is_applied_by_a_call_keeps_its_own_name():
    class Coin: ...

    source = "def worth(coins): return 1\ndef other(): ...\nkept = extend(Coin)(worth)"
    exec(source, {"extend": extend, "Coin": Coin})
    assert SwarmList[Coin]().worth() == 1
