"""Group methods in Django's templates and managers. `swarm_types.django` has the classes."""

from .. import _marks

# Django passes `alters_data` on to an override only if that is a plain method.
_marks.inherited.update(("alters_data", "queryset_only"))
