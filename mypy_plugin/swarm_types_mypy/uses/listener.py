"""Who hears of group calls. The compiler and `scan` put their own listener in place of this."""

from mypy import nodes
from mypy.errorcodes import ErrorCode

from .. import codes
from ..internals.checker import Checker
from . import calls


class Listener:
    def plain_call(self, chk: Checker, call: calls.GroupCall, node: nodes.MemberExpr) -> None:
        """Say that a call on a plain collection runs only once it is compiled."""
        if codes.PLAIN_CALL in chk.options.disabled_error_codes:
            return
        assert call.cls
        message = (
            f"{calls.subject(call)} on a plain collection needs compiling; use "
            f'"swarm-types run" or "swarm-types build", or make the receiver a '
            f'"Swarm[{call.cls.name}]"'
        )
        report = chk.fail if codes.PLAIN_CALL in chk.options.enabled_error_codes else chk.note
        with chk.unwatched():
            report(message, node, code=codes.PLAIN_CALL)

    def failed_call(self, chk: Checker, context: nodes.Context, code: ErrorCode) -> None:
        """Hear of a call that has just got an error with this `code`."""
