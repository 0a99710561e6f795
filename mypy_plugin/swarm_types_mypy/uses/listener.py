"""The object that the plugin tells about group calls. The tools pass in subclasses of it."""

from mypy import nodes

from .. import codes
from ..internals.checker import Checker
from ..model.places import Place
from . import calls


class Listener:
    hears_every_module = False
    """Whether `module_checked` is wanted for every module whose errors mypy reports."""

    def plain_call(
        self, chk: Checker, call: calls.GroupCall, node: nodes.MemberExpr, place: Place
    ) -> None:
        """Say that a call on a plain collection runs only once it is compiled."""
        if chk.options.mypyc and not call.error:
            assert call.cls
            message = (
                f"{calls.subject(call)} on a plain collection cannot run under mypyc; make the "
                f'receiver a "Swarm[{call.cls.name}]", or leave this module out of mypyc'
            )
            with chk.unwatched():
                chk.fail(message, node, code=codes.CONTAINER)
            return
        if call.error or codes.PLAIN_CALL in chk.options.disabled_error_codes:
            return
        assert call.cls
        message = (
            f"{calls.subject(call)} on a plain collection needs compiling; use "
            f'"swarm_types.backend" or "swarm-types run", or make the receiver a '
            f'"Swarm[{call.cls.name}]"'
        )
        report = chk.fail if codes.PLAIN_CALL in chk.options.enabled_error_codes else chk.note
        with chk.unwatched():
            report(message, node, code=codes.PLAIN_CALL)

    def group_call(self, chk: Checker, node: nodes.MemberExpr) -> None:
        """Called for each attribute that is meant as a group method, even if it has an error."""

    def module_checked(self, chk: Checker) -> None:
        """Called when mypy has checked all of a module."""
