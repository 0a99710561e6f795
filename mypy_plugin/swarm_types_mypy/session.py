"""The plugin's state during one build, and the choice of a hook for each name."""

from collections.abc import Callable
from functools import partial

from mypy import nodes, types
from mypy.plugin import (
    AnalyzeTypeContext,
    AttributeContext,
    FunctionContext,
    MethodContext,
    MethodSigContext,
)

from . import fullnames
from .definitions import hidden, signatures
from .definitions.collect import Collector
from .definitions.written import Index
from .internals import ending, planting
from .internals.build import Build, Report
from .internals.checker import Checker
from .model import lookup
from .model.registry import Registry
from .uses import construction, factories, mypyc, query_sets, relationships, selects
from .uses.listener import Listener
from .uses.members import Members
from .uses.one_element import OneElement

_DEFINITION_CHECKS = {
    fullnames.GROUP: signatures.check_group,
    fullnames.GROUP_CALL: signatures.check_group,
    fullnames.EXTEND_CALL: signatures.check_extension,
}


class Session:
    def __init__(self, build: Build, listener: Listener | None) -> None:
        self._build = build
        self.index = Index(build)
        self._hints_planted = False
        self._users = build.importers(fullnames.PACKAGE)
        self.registry = Registry(build.modules, build)
        self._listener = listener or Listener()
        self.members = Members(self.registry, self.index, self._listener)
        self._one_element = OneElement(self.registry, self.members, self._listener)

    def begin_update(self) -> None:
        self.registry.is_update = self._build.is_daemon
        self.index.forget()
        self.registry.memo.clear()
        self._hints_planted = False

    def begin_module(self) -> None:
        tree = self._build.starting_module()
        if tree is None:
            return
        self.members.forget()
        self.registry.memo.clear()
        self.registry.load_cached()
        if not self._hints_planted:
            self._hints_planted = True
            self.registry.plant(self.index.by_name)
        is_user = self._users is None or tree.fullname in self._users
        is_user &= fullnames.PACKAGE in self.registry.modules
        steps: list[Callable[[Report], None]] = []
        collector = Collector(self.registry, tree)
        if is_user:
            steps += collector.collect, collector.complete, collector.check
            steps.append(partial(relationships.widen_attributes, self.registry, tree))
        elif not tree.is_stub:
            steps.append(collector.collect_aliases)
        if is_user or self._listener.hears_every_module:
            steps.append(lambda _: self._await_end(tree))
        self._build.after_analysis(*steps)

    def _await_end(self, tree: nodes.MypyFile) -> None:
        is_for_mypyc = self._build.is_for_mypyc(tree)
        if tree.is_stub or (self._build.is_silent(tree) and not is_for_mypyc):
            return
        is_due = self._listener.hears_every_module or is_for_mypyc
        is_due = is_due or hidden.has_models(self.registry, tree)
        if is_due or self._one_element.may_have_references(tree):
            self.registry.plant([ending.NAME])
            ending.await_end(tree, types.Instance(self.registry.builtin("function"), []))

    def _at_end(self, ctx: AttributeContext) -> types.Type:
        if ending.has_ended(ctx):
            chk = Checker(ctx.api)
            self._one_element.check_references(chk)
            self._listener.module_checked(chk)
            if fullnames.DJANGO in self.registry.modules:
                hidden.check_models(self.registry, chk)
            if chk.options.mypyc:
                mypyc.keep_subscripts(chk)
                mypyc.keep_marks(chk)
                mypyc.hide_added_methods(chk)
        return types.NoneType()

    def type_hook(self, fullname: str) -> Callable[[AnalyzeTypeContext], types.Type] | None:
        return selects.row_hook(self.registry) if fullname == fullnames.SELECT_OF else None

    def attribute_hook(self, fullname: str) -> Callable[[AttributeContext], types.Type] | None:
        owner, _, name = fullname.rpartition(".")
        if owner == planting.MISSING_OWNER:
            is_end = name == ending.NAME
            return self._at_end if is_end else partial(self.members.missing, name)
        if owner == fullnames.EACH and not name.startswith("__"):
            return partial(self.members.each, name)
        if name in self.registry.attributes and self._group_method(owner, name):
            return partial(self._one_element.attribute, name)
        return None

    def signature_hook(
        self, fullname: str
    ) -> Callable[[MethodSigContext], types.FunctionLike] | None:
        owner, _, name = fullname.rpartition(".")
        method = self._group_method(owner, name) if name in self.registry.attributes else None
        if isinstance(method, nodes.OverloadedFuncDef):
            return partial(self._one_element.overload, method)
        if name in query_sets.ANNOTATING and owner in self.registry.swarms:
            return partial(query_sets.keep_variable, name)
        return None

    def function_hook(self, fullname: str) -> Callable[[FunctionContext], types.Type] | None:
        if fullname in self.registry.swarms:
            return partial(construction.check_construction, self.registry)
        if fullname in factories.CALLERS:
            return factories.check_factory
        if fullname == fullnames.SELECT_FUNCTION:
            return partial(selects.drop_scopes_of_alias, self.registry)
        return self._definition_check(fullname)

    def method_hook(self, fullname: str) -> Callable[[MethodContext], types.Type] | None:
        owner, _, name = fullname.rpartition(".")
        cls = self.registry.find_class(owner) if owner in self.registry.swarms else None
        if cls and factories.is_constructor(cls, name) and factories.needs_subscript(cls):
            return partial(construction.check_classmethod, self.registry)
        return self._definition_check(fullname)

    def _definition_check(
        self, fullname: str
    ) -> Callable[[FunctionContext | MethodContext], types.Type] | None:
        check = _DEFINITION_CHECKS.get(fullname)
        return partial(check, self.registry) if check else None

    def _group_method(self, owner: str, attribute: str) -> nodes.SymbolNode | None:
        """Return the attribute of the class `owner`, if it is or overrides a group method."""
        cls = self.registry.find_class(owner)
        symbol = cls.get(attribute) if cls else None
        if cls and symbol and lookup.by_attribute(self.registry, cls, attribute):
            return symbol.node
        return None
