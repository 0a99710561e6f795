"""mypy's type checker, as far as the plugin needs more of it than `CheckerPluginInterface`."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from mypy import nodes, types
from mypy.checker import TypeChecker
from mypy.checkmember import analyze_member_access
from mypy.errorcodes import ErrorCode
from mypy.messages import format_type
from mypy.plugin import AttributeContext, CheckerPluginInterface
from mypy.subtypes import is_subtype

from . import planting
from .messages import scratch_errors


class Checker:
    """The checker of one module. Two are equal if they stand for the same pass over it."""

    def __init__(self, api: CheckerPluginInterface) -> None:
        assert isinstance(api, TypeChecker)
        self._checker = api
        self.tree = api.tree
        self.path = api.path
        self.options = api.options
        self.modules = api.modules

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Checker) and other._checker is self._checker

    # Types

    def instance(self, fullname: str, *arguments: types.Type) -> types.Instance:
        if arguments:
            return self._checker.named_generic_type(fullname, list(arguments))
        return self._checker.named_type(fullname)

    def format(self, typ: types.Type) -> str:
        return format_type(typ, self.options)

    def member(self, name: str, owner: types.Type, context: nodes.Context) -> types.Type:
        """Return the type of `owner.name`, and report what mypy would."""
        return analyze_member_access(
            name, owner, context,
            is_lvalue=False, is_super=False, is_operator=False, original_type=owner,
            chk=self._checker,
        )  # fmt: skip

    def member_without_plugin(
        self, name: str, receiver: types.ProperType, ctx: AttributeContext
    ) -> types.Type:
        """Look up a planted `name` again as if it were not planted, to get mypy's own answer."""
        context = ctx.context
        base = context.expr if isinstance(context, nodes.MemberExpr) else None
        module_names = None
        if isinstance(base, nodes.RefExpr) and isinstance(base.node, nodes.MypyFile):
            module_names = base.node.names
        elif isinstance(context, nodes.TempNode) and isinstance(receiver, types.Instance):
            # mypy passes a `TempNode` when it narrows a type for `hasattr()`.
            is_module = receiver.extra_attrs and receiver.extra_attrs.mod_name
            module_names = receiver.type.names if is_module else None
        is_super = isinstance(context, nodes.SuperExpr)
        root = self.instance("builtins.object").type
        with planting.lifted(root, name):
            return analyze_member_access(
                name, receiver, context,
                is_lvalue=ctx.is_lvalue, is_super=is_super, is_operator=False,
                original_type=ctx.type, self_type=receiver, chk=self._checker,
                override_info=root if is_super else None, module_symbol_table=module_names,
            )  # fmt: skip

    def symbol_type(self, symbol: nodes.SymbolNode | None, context: nodes.Context) -> types.Type:
        """Return the type that a name for `symbol` would have at `context`."""
        reference = nodes.NameExpr(symbol.name if symbol else "")
        reference.set_line(context)
        reference.node = symbol
        return self._checker.expr_checker.analyze_ref_expr(reference)

    def iterated_type(self, iterable: types.Type) -> types.Type | None:
        """Return the type that a `for` loop over `iterable` yields, or `None` if it is an error."""
        checker = self._checker
        with checker.msg.filter_errors() as watcher:
            _, item = checker.analyze_iterable_item_type_without_expression(
                iterable, nodes.Context()
            )
        return None if watcher.has_new_errors() else item

    def streamed_type(self, stream: types.Type) -> types.Type | None:
        """Return the type that `async for` over `stream` yields, or `None` if it is an error."""
        checker = self._checker
        with checker.msg.filter_errors() as watcher, checker.local_type_map:
            _, item = checker.analyze_async_iterable_item_type(nodes.TempNode(stream))
        return None if watcher.has_new_errors() else item

    def fits(self, expression: nodes.Expression, wanted: types.Type) -> bool:
        """Tell if `expression` would pass where `wanted` is expected. Report nothing."""
        with self._checker.msg.filter_errors() as watcher, self._checker.local_type_map:
            found = self._checker.expr_checker.accept(expression, wanted)
        return is_subtype(found, wanted) and not watcher.has_new_errors()

    def trial_type(self, expression: nodes.Expression) -> types.Type:
        """Return the type of an expression that is not in the source. Report nothing."""
        with self._checker.msg.filter_errors(), self._checker.local_type_map:
            return self._checker.expr_checker.accept(expression)

    def declared_type(self, expression: nodes.Expression) -> types.Type | None:
        """Return the type of a variable, an attribute or an item, before any narrowing."""
        expressions = self._checker.expr_checker
        with self._checker.msg.filter_errors(), self._checker.local_type_map:
            if isinstance(expression, nodes.NameExpr):
                return expressions.analyze_ref_expr(expression)
            if isinstance(expression, nodes.MemberExpr):
                return expressions.analyze_ordinary_member_access(expression, False)
            if isinstance(expression, nodes.IndexExpr):
                return expressions.visit_index_expr_helper(expression)
        return None

    def checked(self) -> dict[nodes.Expression, types.Type]:
        """Return the expressions of this module that have been checked, with their types."""
        return self._checker._type_maps[0]

    @contextmanager
    def apart(self) -> Iterator[dict[nodes.Expression, types.Type]]:
        """Let the block check code that leaves nothing behind. Yield what it has checked."""
        checker, names = self._checker, dict(self.tree.names)
        scopes, checker.scope.stack = checker.scope.stack, [self.tree]
        # mypy defers nothing in its last pass, and this code will be gone before a later one.
        last_pass, checker.last_pass = checker.last_pass, checker.pass_num
        try:
            with (
                checker.msg.filter_errors(save_filtered_errors=True, filter_deprecated=True),
                checker.local_type_map as checked,
            ):
                yield checked
        finally:
            checker.scope.stack, checker.last_pass = scopes, last_pass
            self.tree.names.clear()
            self.tree.names.update(names)

    def check_function(self, function: nodes.FuncDef, cls: nodes.TypeInfo | None) -> None:
        """Check the body of `function`, which `Build.analyse_apart` has analysed."""
        checker = self._checker
        # The analyzer has left its own scope in the error reporter, so restore the checker's.
        checker.errors.set_file(self.path, self.tree.fullname, self.options, checker.tscope)
        checker.scope.stack += [cls] if cls else []
        checker.check_func_item(function, name=function.name)

    # Where the checker is

    def scopes(self) -> list[nodes.Node]:
        """Return the module, classes and functions around the code, the outermost first."""
        return list(self._checker.scope.stack)

    def class_body(self) -> nodes.TypeInfo | None:
        """Return the class whose body holds the code directly."""
        return self._checker.scope.active_class()

    def is_trying_union_items(self) -> bool:
        """Tell if mypy is checking one call once for each item of a union."""
        return bool(self._checker.expr_checker.type_overrides)

    def is_looking_up_on_union(self) -> bool:
        return self._checker.msg.are_type_names_disabled()

    def is_dropping_errors(self) -> bool:
        """Tell if mypy is only trying something out, and will report nothing of it."""
        watchers = self._checker.errors._watchers
        return any(watcher._filter is True and watcher._filtered is None for watcher in watchers)

    # Reports

    def fail(self, message: str, context: nodes.Context, *, code: ErrorCode) -> None:
        self._checker.fail(message, context, code=code)

    def note(self, message: str, context: nodes.Context, *, code: ErrorCode) -> None:
        self._checker.note(message, context, code=code)

    def warn_deprecated(self, symbol: nodes.SymbolNode | None, context: nodes.Context) -> None:
        self._checker.warn_deprecated(symbol, context)

    @contextmanager
    def watching(self) -> Iterator[Callable[[], bool]]:
        """Yield a function that tells if the block has reported an error or a deprecation."""
        messages = self._checker.msg
        with messages.filter_errors(filter_errors=False, filter_deprecated=True) as watcher:
            yield watcher.has_new_errors

    @contextmanager
    def unwatched(self) -> Iterator[None]:
        """Let the block's messages reach the user even while mypy is trying out an overload.

        mypy would otherwise catch them, and take even a note as a reason to reject the overload.
        """
        watchers = self._checker.errors._watchers
        suspended = watchers[:]
        watchers.clear()
        try:
            yield
        finally:
            watchers.extend(suspended)

    def cached_note(self, line: int, code: ErrorCode) -> Callable[[str], None]:
        """Add a note that mypy caches and that no setting or `type: ignore` silences.

        Return a function that sets the text of the note.
        """
        scratch = scratch_errors(self.path, self.tree.fullname, self.options)
        note = scratch.report(line, -1, "", severity="note", code=code)
        errors = self._checker.errors
        errors.error_info_map.setdefault(errors.file, []).append(note)

        def set_text(text: str) -> None:
            note.message = text

        return set_text

    # Dependencies

    def depend_on(self, used: Iterable[types.Type], modules: Iterable[str] = ()) -> None:
        """Have a later run check this module again if one of these types or modules changes."""
        self._checker.module_refs.update(modules)
        for typ in used:
            # mypy takes a module's indirect dependencies from the types of its expressions.
            self._checker._type_maps[0][nodes.TempNode(typ)] = typ

    def target(self) -> str:
        """Return the part of the module that holds the code, as the daemon names it."""
        return self._checker.tscope.current_target()
