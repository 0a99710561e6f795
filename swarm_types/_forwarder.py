"""The class attribute that passes a call on a swarm to the method of its element type.

Python calls a plain function much faster than any other descriptor, and `*args` costs more than the
call itself. So a forwarder is generated with the method's own parameters. One that can be passed by
position or by name appears twice, so that a mock records the arguments as they were passed:

    def forward(_swarm, _0=_absent, /, target=_absent):
        ...
        if target is _absent:
            return _element.attack(_swarm, _0)  # Read at each call, so that a patch counts.
"""

import inspect
import operator
from collections.abc import Callable, Iterator
from functools import partial, update_wrapper
from sys import _getframe
from types import CodeType, FunctionType, MethodType
from typing import Any, TypeVar

from ._definition import Definition, is_abstract
from ._lookup import has_rivals, is_identifier, lookup, rival_for
from ._rivals import caller_of
from ._unions import real_class

F = TypeVar("F", bound=Callable[..., Any])

# `warnings` and `logging` skip a frame whose file name has both "importlib" and "_bootstrap".
_SKIPPED_FILE = "<swarm_types call, skipped like importlib._bootstrap>"
_SUSPENDING = inspect.CO_COROUTINE | inspect.CO_GENERATOR | inspect.CO_ASYNC_GENERATOR
_MOST_PARAMETERS = 4  # Each one more doubles the number of branches.


def skipped(function: F) -> F:
    """Mark a function that runs between a caller and its method: `stacklevel=` passes over it."""
    function.__code__ = function.__code__.replace(co_filename=_SKIPPED_FILE)
    return function


class Reference(partial[Any]):
    """A bound group method that keeps its definition when it is copied or pickled.

    It acts as `MethodType(function, receiver)`, which is pickled as an attribute of its receiver.
    But a plain collection has no such attribute, and a name with rivals may mean another definition
    elsewhere. It is a `partial` because C code makes and calls one, which is much faster.
    """

    __slots__ = ()
    # `help` reads the docstring without asking `__getattribute__`.
    __doc__ = property(lambda self: _as_method(self).__doc__)

    def __getattribute__(self, name: str) -> Any:
        # `inspect` reads the first three from anything that is a partial.
        if name in ("func", "args", "keywords", "__reduce_ex__"):
            return super().__getattribute__(name)
        return getattr(_as_method(self), name)

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        bound = _as_method(self)
        return partial, (bound.__func__, bound.__self__)

    def __eq__(self, other: object) -> bool:
        return _as_method(self) == (_as_method(other) if type(other) is Reference else other)

    def __hash__(self) -> int:
        return hash(_as_method(self))

    def __repr__(self) -> str:
        return repr(_as_method(self))


def _as_method(reference: Reference) -> MethodType:
    return MethodType(reference.func, *reference.args)


class Binder:
    """Replaces the generated function for a property, a coroutine, a generator or a patch."""

    def __init__(
        self, element: type, definition: Definition, *, is_found_again: bool = True
    ) -> None:
        """`is_found_again` says that the receiver itself has the name, with this same meaning."""
        self._element = real_class(element)
        self._definition = definition
        # A real bound method is pickled by its function's name, which must then find it again.
        is_found_by_name = definition.name == definition.attribute and is_found_again
        self._bind = MethodType if is_found_by_name else Reference

    @skipped
    def __get__(self, receiver: object, owner: object = None) -> Any:
        method = self._definition.method(self._element)
        if receiver is None:
            return method
        return method(receiver) if self._definition.is_property else self._bind(method, receiver)


class ScopedBinder:
    """Serves a name that has rivals, by asking at each use which of them the caller means.

    It keeps the latest answer for each offset in a caller's code, and checks that as
    `Answer.holds_in` does. Asking `rival_for` each time makes a call five times as slow.
    """

    def __init__(self, element: type, name: str) -> None:
        self._element = element
        self._name = name
        self._latest: dict[int, tuple[Any, ...]] = {}

    @skipped
    def __get__(self, receiver: object, owner: object = None) -> Any:
        frame = _getframe(1)
        try:
            code, size, is_local, variable, value, bind, method = self._latest[frame.f_lasti]
            if code is frame.f_code and len(frame.f_globals) == size and receiver is not None:
                is_known = (frame.f_locals if is_local else frame.f_globals)[variable] is value
            else:
                is_known = False
        except KeyError:
            is_known = False
        if not is_known:
            bind, method = self._ask(receiver)
        return bind(method, receiver)

    def _ask(self, receiver: object) -> tuple[Callable[..., Any], object]:
        """Return a function and its first argument. Given the receiver too, it binds the rival."""
        caller = caller_of(self._name)
        found, reason, size = rival_for(caller, self._element, self._name, receiver)
        bind: Callable[..., Any]
        method: object
        if found.function and receiver is not None:
            bind, method = (operator.call if found.is_property else Reference), found.function
        else:
            bind, method = Binder.__get__, Binder(self._element, found, is_found_again=False)
        check = caller.f_code, size, reason.is_local, reason.variable, reason.value
        self._latest[caller.f_lasti] = *check, bind, method
        return bind, method


def binder(element: type, name: str, receiver: object) -> Binder:
    """Return what binds `name` for this one use, where no class can keep a forwarder."""
    found = lookup(element, name, receiver)
    return Binder(element, found, is_found_again=not has_rivals(element, name))


def forwarder(element: type, name: str, receiver: object) -> FunctionType | Binder | ScopedBinder:
    """Return the attribute `name` for swarms of `element`, such as `receiver`."""
    if has_rivals(element, name):
        return ScopedBinder(element, name)
    definition, element = lookup(element, name, receiver), real_class(element)
    method = definition.method(element)
    function = method.__func__ if isinstance(method, MethodType) else method
    is_plain = isinstance(function, FunctionType) and not function.__code__.co_flags & _SUSPENDING
    # A patch, such as a mock, gets no generated function. That function would copy the patch's
    # parameters and attributes, and keep them after the patch has ended.
    homes = (f"{base.__qualname__}.{definition.attribute}" for base in element.__mro__)
    is_real = is_plain and (definition.function or function.__qualname__ in homes)
    can_be_named = definition.function or is_identifier(definition.attribute)
    if definition.is_property or not (is_real and can_be_named) or is_abstract(method):
        return Binder(element, definition)
    callee = "_extension" if definition.function else f"_element.{definition.attribute}"
    source = _source(callee, function.__code__, bound=1 if function is method else 2)
    names: dict[str, Any] = {"_element": element, "_extension": method, "_absent": object()}
    exec(compile("\n".join(source), _SKIPPED_FILE, "exec"), names)
    forward: FunctionType = names.pop("forward")
    update_wrapper(forward, method)
    forward.__name__ = definition.name  # A bound method is pickled by this name.
    return forward


def _source(callee: str, code: CodeType, bound: int) -> Iterator[str]:
    """Yield the lines of the forwarder to `code`, whose first `bound` parameters are given."""
    slots = [f"_{index}" for index in range(code.co_argcount - bound)]
    by_either = code.co_varnames[max(bound, code.co_posonlyargcount) : code.co_argcount]
    by_name = code.co_varnames[code.co_argcount :][: code.co_kwonlyargcount]
    is_variadic = code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS)
    are_usable = all(is_identifier(name) and name[0] != "_" for name in by_either + by_name)
    if is_variadic or len(slots) + len(by_name) > _MOST_PARAMETERS or not are_usable:
        yield f"def forward(_swarm, /, *args, **named): return {callee}(_swarm, *args, **named)"
        return
    parameters = [*slots, "/", *by_either, *(["*", *by_name] if by_name else [])]
    written = [name if name in ("/", "*") else f"{name}=_absent" for name in parameters]
    yield f"def forward(_swarm, {', '.join(written)}):"
    for count in range(len(slots), -1, -1):
        arguments = {name: f"{name}={name}" for name in by_either + by_name}
        # Every position is filled here, so a value under a parameter's name is one too many. It is
        # passed on, so that the method itself raises the TypeError.
        if count == len(slots):
            arguments |= {name: name for name in by_either}
        if count:
            yield f" if {slots[count - 1]} is not _absent:"
        call = f"{callee}({', '.join(['_swarm', *slots[:count]])}"
        yield from _branches(call, arguments, indent="  " if count else " ")


def _branches(call: str, arguments: dict[str, str], indent: str) -> Iterator[str]:
    """Yield the lines that end `call` with those of `arguments` whose slot has a value."""
    if not arguments:
        yield f"{indent}return {call})"
        return
    (slot, argument), *others = arguments.items()
    yield f"{indent}if {slot} is _absent:"
    yield from _branches(call, dict(others), f"{indent} ")
    yield from _branches(f"{call}, {argument}", dict(others), indent)
