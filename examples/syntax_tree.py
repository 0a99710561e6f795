"""A syntax tree with no visitor: each pass is a group method of a node's children.

A leaf's children are an empty swarm, which still knows its element type, so no pass tests for one.
"""

import math
from abc import ABC, abstractmethod
from typing import Self

from swarm_types import Group, Swarm, groupmethod


class Node(ABC):
    def __init__(self, *children: "Node") -> None:
        self.children = Swarm[Node](children)

    def label(self) -> str:
        return type(self).__name__

    @abstractmethod
    def apply(self, operands: list[int]) -> int: ...

    @groupmethod
    def count_nodes(cls, nodes: Group[Self]) -> int:
        return sum(1 + node.children.count_nodes() for node in nodes)

    @groupmethod
    def print(cls, nodes: Group[Self], indent: str = "") -> None:
        for node in nodes:
            print(indent + node.label())
            node.children.print(indent + "  ")

    @groupmethod
    def evaluate(cls, nodes: Group[Self]) -> list[int]:
        return [node.apply(node.children.evaluate()) for node in nodes]


class Number(Node):
    def __init__(self, value: int) -> None:
        super().__init__()
        self.value = value

    def label(self) -> str:
        return str(self.value)

    def apply(self, operands: list[int]) -> int:
        return self.value


class Sum(Node):
    def apply(self, operands: list[int]) -> int:
        return sum(operands)


class Product(Node):
    def apply(self, operands: list[int]) -> int:
        return math.prod(operands)


def main() -> None:
    program = Swarm[Node]([Product(Sum(Number(1), Number(2)), Number(14)), Number(7)])
    program.print()
    print(f"{program.count_nodes()} nodes evaluate to {program.evaluate()}")


if __name__ == "__main__":
    main()
