"""Every use of mypy's private parts. Importing this package checks that mypy has all that we use.

No other package imports mypy's checker, analyzer, build or errors, or holds one of their objects.
"""

from .probe import PLUGIN_NEEDS, probe, refusing

probe(PLUGIN_NEEDS)
with refusing():
    from . import messages, planting

    planting.try_out()
    messages.try_out()
