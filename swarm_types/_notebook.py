"""The IPython extension: `%load_ext swarm_types`."""

import ast
from collections import ChainMap
from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import Any

from IPython.core.completer import (
    CompletionContext,
    SimpleCompletion,
    SimpleMatcherResult,
    context_matcher,
)
from IPython.core.pylabtools import mpl_runner
from IPython.utils.syspathcontext import prepended_to_syspath

from . import _completion, _interactive


def load(shell: Any) -> None:
    unload(shell)
    _Extension(shell).install()


def unload(shell: Any) -> None:
    """Stop rewriting. The helpers stay in the namespace, for the functions that use them."""
    for transformer in list(shell.ast_transformers):
        if isinstance(transformer, _Extension):
            transformer.remove()


class _Extension(ast.NodeTransformer):
    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._originals = {name: shell.find_line_magic(name) for name in ("reset", "run")}
        self._magics = {
            "reset": _named_like(self._originals["reset"], self._reset),
            "run": _named_like(self._originals["run"], self._run),
        }

    def install(self) -> None:
        self._shell.ast_transformers.append(self)
        self._shell.Completer.custom_matchers.append(self._complete)
        for name, magic in self._magics.items():
            self._shell.register_magic_function(magic, "line", name)

    def remove(self) -> None:
        self._shell.ast_transformers.remove(self)
        self._shell.Completer.custom_matchers.remove(self._complete)
        for name, magic in self._magics.items():
            if self._shell.find_line_magic(name) is magic:  # Or another extension has replaced it.
                self._shell.register_magic_function(self._originals[name], "line", name)

    def visit(self, node: ast.AST) -> ast.AST:
        """IPython calls this with each cell, and with the code of `%time` and `%timeit`."""
        _interactive.with_helpers(ast.fix_missing_locations(node))  # Others may have added nodes.
        self._give_helpers()
        return node

    def _give_helpers(self) -> None:
        """They are globals because cloudpickle sends a function with those that it names."""
        self._shell.push(_interactive.helpers, interactive=False)
        self._shell.user_global_ns.update(_interactive.helpers)  # An embedded shell has two.

    def _reset(self, *args: Any, **kwargs: Any) -> None:
        """The rest of the cell has been rewritten already, and needs the helpers back."""
        try:
            self._originals["reset"](*args, **kwargs)
        finally:
            self._give_helpers()

    def _run(self, parameter_s: str = "", runner: Any = None, **kwargs: Any) -> Any:
        """`%run` applies no transformer to a script, but takes the function that runs one."""
        __tracebackhide__ = True
        run = self._originals["run"]
        return run(parameter_s, runner=runner or self._runner(run), **kwargs)

    def _runner(self, run: Any) -> Any:
        default = getattr(getattr(run, "__self__", None), "default_runner", None)
        # `%matplotlib` sets a default runner, which draws the figures when the script has ended.
        if getattr(default, "__module__", None) == mpl_runner.__module__:
            return mpl_runner(self._run_script)  # type: ignore[no-untyped-call]
        return default or self._run_script

    def _run_script(
        self, file: str, globals_: dict[str, Any], locals_: dict[str, Any], *, exit_ignore: bool
    ) -> None:
        """Stand in for the shell's `safe_execfile`, and report errors and exits as it does."""
        __tracebackhide__ = True
        path = Path(file).expanduser().resolve()
        try:
            tree = _interactive.with_helpers(ast.parse(path.read_bytes(), path))
            code = compile(tree, path, "exec")
        except (OSError, RecursionError, SyntaxError, ValueError):
            code = None
        if code is None:  # IPython meets the same error, and reports it in its own way.
            self._shell.safe_execfile(file, globals_, locals_, exit_ignore=exit_ignore)
            return
        globals_.update(_interactive.helpers)
        with prepended_to_syspath(str(path.parent)), self._shell.builtin_trap:
            try:
                exec(code, globals_, locals_)
            except SystemExit as stop:
                if stop.code and not exit_ignore:
                    self._shell.showtraceback(exception_only=True)
            except BaseException as error:
                in_script = error.__traceback__ and error.__traceback__.tb_next
                self._shell.showtraceback((type(error), error, in_script), tb_offset=0)

    @context_matcher(identifier="swarm_types.group_methods")  # type: ignore[untyped-decorator]
    def _complete(self, context: CompletionContext) -> SimpleMatcherResult:
        variables = ChainMap(self._shell.user_ns, self._shell.user_global_ns)
        begun, names = _completion.group_methods(context.text_until_cursor, variables)
        # IPython merges equal completions. Its own begin with the dot, and jedi's do not.
        dot = "" if self._shell.Completer.use_jedi else "."
        completions = [SimpleCompletion(dot + name, type="function") for name in names]
        if not completions:
            return {"completions": []}
        return {"completions": completions, "matched_fragment": dot + begun}


def _named_like(original: Callable[..., Any], method: Callable[..., Any]) -> Callable[..., Any]:
    """Return `method` with the help text and the marks of the magic that it stands in for."""
    return wraps(original)(partial(method))
