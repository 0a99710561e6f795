"""An invoice with no collection class: `Line` and an extension on `Decimal` do the sums."""

from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import Self

from swarm_types import Group, SwarmList, SwarmTuple, each, extend, group, groupmethod


@extend(Decimal)
def total(amounts: Group[Decimal]) -> Decimal:
    """Add up, and round once, to the cent."""
    return sum(amounts, Decimal()).quantize(Decimal("0.01"), ROUND_HALF_UP)


@dataclass(frozen=True, slots=True)
class Line:
    item: str
    quantity: int
    price: Decimal
    tax_rate: Decimal

    def net(self) -> Decimal:
        return self.quantity * self.price

    def tax(self) -> Decimal:
        return self.net() * self.tax_rate

    @group(name="net")
    @classmethod
    def net_all(cls, lines: Group[Self]) -> Decimal:
        return SwarmList[Decimal](each(lines).net()).total()

    @group(name="tax")
    @classmethod
    def tax_all(cls, lines: Group[Self]) -> Decimal:
        return SwarmList[Decimal](each(lines).tax()).total()

    @groupmethod
    def taxed_at(cls, lines: Group[Self], rate: Decimal) -> SwarmTuple[Self]:
        return SwarmTuple((line for line in lines if line.tax_rate == rate), of=cls)


@dataclass
class Invoice:
    lines: SwarmList[Line]

    def show(self) -> None:
        amounts = SwarmList[Decimal]([self.lines.net()])
        print(f"{'Net':16}{amounts[0]:>8}")
        for rate in sorted({line.tax_rate for line in self.lines}):
            amounts.append(self.lines.taxed_at(rate).tax())
            print(f"{f'Tax at {rate:.0%}':16}{amounts[-1]:>8}")
        print(f"{'Due':16}{amounts.total():>8}")


def main() -> None:
    food, other = Decimal("0.07"), Decimal("0.19")
    lines = [
        Line("herring", 12, Decimal("1.35"), food),
        Line("cod", 3, Decimal("8.99"), food),
        Line("net", 1, Decimal("24.50"), other),
    ]
    Invoice(SwarmList[Line](lines)).show()


if __name__ == "__main__":
    main()
