"""The plugin's error codes. Users' settings and `type: ignore` comments name them."""

from mypy.errorcodes import ErrorCode

_CATEGORY = "swarm-types"

ELEMENT = ErrorCode("swarm-element", "Check that an element type exists at run time", _CATEGORY)
CONTAINER = ErrorCode("swarm-container", "Check that a receiver fits its group method", _CATEGORY)
DEFINITION = ErrorCode("swarm-definition", "Check how group methods are defined", _CATEGORY)
INSTANCE = ErrorCode("swarm-instance", "Reject a group method on one element", _CATEGORY)

# This code is enabled by default, or its note would never show. If the user also lists it in
# `enable_error_code`, the plugin reports an error in place of the note.
PLAIN_CALL = ErrorCode("swarm-plain-call", "Report group calls that need compiling", _CATEGORY)
