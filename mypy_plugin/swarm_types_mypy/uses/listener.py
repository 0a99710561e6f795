"""The object that the plugin tells about group calls. The tools pass in subclasses of it."""

from mypy import nodes

from .. import codes
from ..internals.checker import Checker
from ..model import statements
from ..model.places import Place
from . import calls


class Listener:
    hears_every_module = False
    """Whether `module_checked` is wanted for every module whose errors mypy reports."""

    def plain_call(
        self, chk: Checker, call: calls.GroupCall, node: nodes.MemberExpr, place: Place
    ) -> None:
        """Say that a call on a plain collection runs only once it is compiled."""
        if call.error:
            return
        plain, fix = _plain_and_fix(call)
        subject = f"{calls.subject(call)} on a plain {plain}"
        if chk.options.mypyc:
            message = f"{subject} cannot run under mypyc; {fix}, or leave this module out of mypyc"
            with chk.unwatched():
                chk.fail(message, node, code=codes.CONTAINER)
            return
        if codes.PLAIN_CALL in chk.options.disabled_error_codes:
            return
        message = (
            f'{subject} needs compiling; use "swarm_types.backend" or "swarm-types run", or {fix}'
        )
        report = chk.fail if codes.PLAIN_CALL in chk.options.enabled_error_codes else chk.note
        with chk.unwatched():
            report(message, node, code=codes.PLAIN_CALL)

    def group_call(self, chk: Checker, node: nodes.MemberExpr) -> None:
        """Called for each attribute that is meant as a group method, even if it has an error."""

    def module_checked(self, chk: Checker) -> None:
        """Called when mypy has checked all of a module."""


def _plain_and_fix(call: calls.GroupCall) -> tuple[str, str]:
    """Return a word for the kind of receiver, and how to make it a swarm."""
    assert call.receiver
    element = calls.element_name(call)
    if statements.is_statement(call.receiver):
        return "statement", 'make the receiver with "swarm_types.sqlalchemy.select"'
    if not call.receiver.type.has_readable_member("__iter__"):
        return "stream", f'give the receiver a class that inherits "LazySwarm[{element}]"'
    return "collection", f'make the receiver a "Swarm[{element}]"'
