"""The names of the runtime, of Django and of SQLAlchemy, as mypy sees them."""

PACKAGE = "swarm_types"
PLUGIN = f"{PACKAGE}.mypy"

GROUP = "swarm_types._define.group"
GROUP_METHOD = "swarm_types._define.groupmethod"
GROUP_PROPERTY = "swarm_types._define.groupproperty"
GROUP_CALL = "swarm_types._define.Decorator.__call__"
EXTEND = "swarm_types._define.extend"
EXTEND_CALL = "swarm_types._define.Extender.__call__"
EACH = "swarm_types._each.Each"

LAZY_SWARM = "swarm_types._swarm.LazySwarm"
SWARM = "swarm_types._swarm.Swarm"
SWARM_LIST = "swarm_types._collections.SwarmList"
SWARM_SET = "swarm_types._collections.SwarmSet"
BUILTIN_SWARMS = SWARM_LIST, SWARM_SET, "swarm_types._collections.SwarmTuple"
DJANGO = "swarm_types.django"
QUERY_SET = "swarm_types.django.SwarmQuerySet"
MANAGER = "swarm_types.django.SwarmManager"
RELATED = "swarm_types.sqlalchemy._relationships._Related"
ASSIGNABLE = "swarm_types.sqlalchemy._assignable.Assignable"
CHAINABLE = "swarm_types._chainable.Chainable"
LATE_ELEMENT_TYPE = "__element_type__"
STORAGE = "swarm_types._typing._Storage"

MODEL = "django.db.models.base.Model"
PLAIN_QUERY_SET = "django.db.models.query.QuerySet"
PLAIN_MANAGER = "django.db.models.manager.Manager"
BASE_MANAGER = "django.db.models.manager.BaseManager"
ORDERING_LIST = "sqlalchemy.ext.orderinglist.ordering_list"
MAPPED = "sqlalchemy.orm.base.Mapped"

SELECT = "sqlalchemy.sql.selectable.Select"
ALIASED = "sqlalchemy.orm._orm_constructors.aliased"
SELECT_OF = "swarm_types.sqlalchemy._typing.SelectOf"
SELECT_OF_ALIAS = "swarm_types.sqlalchemy._typing.SelectOfAlias"
SWARM_SELECT = "swarm_types.sqlalchemy._statements.SwarmSelect"
SELECT_FUNCTION = "swarm_types.sqlalchemy._select.select"


def is_our_plugin(entry: str) -> bool:
    """Tell if an entry of mypy's `plugins` is ours. It may have `:function` after the module."""
    return entry.partition(":")[0] == PLUGIN


def is_ours(module: str) -> bool:
    return module.partition(".")[0] == PACKAGE
