"""Put new text in the place of expressions that the planning has named in Python's own tree."""

import ast
from collections.abc import Mapping
from typing import cast

import libcst as cst
import libcst.matchers as m

from ..plan import Unsafe

_KINDS = (
    cst.Name | cst.Attribute | cst.Call | cst.Subscript | cst.SimpleString | cst.BinaryOperation
)


def replaced(tree: cst.CSTNodeT, texts: Mapping[ast.expr, str]) -> cst.CSTNodeT:
    """Return `tree` with the text of `texts` for each expression that equals its key."""
    if not texts:
        return tree
    by_code = {ast.unparse(old): new for old, new in texts.items()}
    return cst.ensure_type(tree.visit(_Replacing(by_code)), type(tree))


def in_place_of(old: cst.BaseExpression, text: str) -> cst.BaseExpression:
    bare = old.with_changes(lpar=(), rpar=())
    if m.findall(bare, m.Comment()):
        raise Unsafe(f"a comment in {_code(bare)} would be lost")
    return cst.parse_expression(text).with_changes(lpar=old.lpar, rpar=old.rpar)


def _code(expression: cst.BaseExpression) -> str:
    """Return `expression` as `ast.unparse` would, which is the same for any layout."""
    return ast.unparse(ast.parse(f"({cst.Module([]).code_for_node(expression)})", mode="eval"))


class _Replacing(cst.CSTTransformer):
    def __init__(self, by_code: Mapping[str, str]) -> None:
        super().__init__()
        self._by_code = by_code
        self._labels: set[cst.CSTNode | None] = set()
        self._found: dict[cst.CSTNode, cst.BaseExpression] = {}

    def on_visit(self, node: cst.CSTNode) -> bool:
        # libcst has the same class for a variable, an attribute's name and a keyword.
        if isinstance(node, cst.Attribute):
            self._labels.add(node.attr)
        elif isinstance(node, cst.Arg):
            self._labels.add(node.keyword)
        if isinstance(node, _KINDS) and node not in self._labels:
            text = self._by_code.get(_code(node))
            if text is not None:
                self._found[node] = in_place_of(node, text)
        return node not in self._found

    def on_leave(self, original_node: cst.CSTNodeT, updated_node: cst.CSTNodeT) -> cst.CSTNodeT:
        return cast(cst.CSTNodeT, self._found.get(original_node, updated_node))
