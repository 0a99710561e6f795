"""The methods of a Django app's query set, `Order$QuerySet`, and of its manager, `Order$Manager`.

`ROWS` stands for the annotation of a returned query set, and `HOME` for the module of the classes.
"""

from typing import NamedTuple


class Part(NamedTuple):
    code: str = ""
    """What stands in the query set or the manager."""
    calls: tuple[str, ...] = ()
    """Probes of `rows`, which is in turn each manager and query set that has this code."""
    test: str = ""
    """The body of a function in the project's tests. It gets such `rows` too."""
    probes: tuple[str, ...] = ()
    """Probes that run once."""
    above: str = ""
    """What stands above the query set and the manager."""
    below: str = ""
    in_model: str = ""
    in_meta: str = ""
    after_model: str = ""
    managers: tuple[str, ...] = ()
    """More managers that are like `Order$.objects`."""


def _returning(name, expression, annotation="object", **more):
    code = f"def {name}(self) -> {annotation}:\n    return {expression}"
    return Part(code, (f"rows.{name}()",), **more)


ALWAYS = (
    _returning("paid$", "self.filter(is_paid=True)", "ROWS"),
    Part(
        "def over$(self, cents: int = 150) -> ROWS:\n    return self.filter(cents__gt=cents)",
        ("rows.over$()", "rows.over$(cents=250).count()"),
    ),
)

_CHEAP = "self.filter(cents__lt=250)"
METHODS = {
    "aggregate": _returning("total$", 'self.aggregate(total=models.Sum("cents"))["total"]'),
    "Q and F": _returning("odd$", 'self.filter(Q(is_gone=True) | Q(cents__gt=F("id")))', "ROWS"),
    "timezone": _returning("past$", "self.filter(placed__lt=timezone.now())", "ROWS"),
    "constant": _returning("large$", "self.filter(cents__gt=LIMIT$)", "ROWS"),
    "caller": _returning("tally$", "self.paid$().count() + self.over$(250).count()", "int"),
    "union": _returning("either$", "self.paid$() | self.over$(250)", "ROWS"),
    "values": _returning("sums$", 'self.values("is_paid").annotate(n=models.Count("id"))'),
    "model": _returning("label$", "self.model.__name__, self.count()"),
    "model's manager": _returning("share$", "self.count(), self.model.objects.count()"),
    "database": _returning("source$", "self.db, self._db, self.count()"),
    "create": _returning("open$", "self.create(cents=1).customer_id, self.count()"),
    "get_or_create": _returning("ensure$", "self.get_or_create(cents=2)[0].customer_id"),
    "truth": _returning("some$", "self.count() if self else None"),
    "all": _returning("amounts$", "[order.cents for order in self.all()]"),
    "default from a constant": Part(
        "def under$(self, cents: int = LIMIT$) -> ROWS:\n    return self.filter(cents__lt=cents)",
        ("rows.under$()",),
    ),
    "class constant": Part(
        "FLOOR$ = 250\ndef dear$(self) -> ROWS:\n    return self.filter(cents__gt=self.FLOOR$)",
        ("rows.dear$()",),
    ),
    "logger": Part(
        'def noted$(self) -> int:\n    logger.info("in %s", __name__)\n    return self.count()',
        ("rows.noted$()",),
    ),
    "local import": Part(
        """
        def buyers$(self) -> object:
            from .models import Customer$
            return Customer$.objects.filter(orders__in=self.paid$()).order_by("id")
        """,
        ("rows.buyers$()",),
    ),
    "taken names": Part(
        """
        def among$(self, rows: typing.Any, cls: int = 0, **fields: typing.Any) -> ROWS:
            orders = items = [*rows, cls]
            return self.filter(cents__in=orders + items, **fields)
        """,
        ("rows.among$([100])", "rows.among$(rows=[100], cls=200, is_paid=False)"),
    ),
    "all, read twice": Part(
        """
        def bump$(self) -> object:
            before = [order.cents for order in self.all()]
            self.update(cents=F("cents") + 1)
            return before, [order.cents for order in self.all()]
        """,
        ("rows.bump$()",),
    ),
    "private helper": Part(
        f"""
        def _cheap$(self) -> ROWS:
            return {_CHEAP}
        def bargains$(self) -> int:
            return self._cheap$().count()
        """,
        ("rows.bargains$()",),
    ),
    "private method in a test": Part(
        f"def _low$(self) -> ROWS:\n    return {_CHEAP}", test="return rows._low$()"
    ),
    "static helper": Part(
        """
        @staticmethod
        def rule$() -> Q:
            return Q(is_gone=False)
        def ruled$(self) -> ROWS:
            return self.filter(self.rule$())
        """,
        ("rows.ruled$()",),
    ),
    "atomic decorator": Part(
        "@transaction.atomic\ndef close$(self) -> int:\n    return self.update(is_paid=True)",
        ("rows.close$()",),
    ),
    "atomic block": Part(
        """
        def void$(self) -> int:
            with transaction.atomic(using=self.db):
                return self.update(cents=0)
        """,
        ("rows.void$()",),
    ),
    "alters_data": Part(
        """
        def settle$(self) -> int:
            return self.update(is_paid=True)
        settle$.alters_data = True
        """,
        ("rows.settle$()", "render('{{ rows.settle$ }}', rows=rows)"),
    ),
    "async": Part(
        "async def later$(self) -> int:\n    return await self.paid$().acount()",
        ("wait(rows.later$)",),
    ),
    "generator": Part(
        "def stream$(self) -> typing.Iterator[int]:\n    yield from self.values_list('cents')",
        ("list(rows.stream$())",),
    ),
    "alias": Part(
        f"def small$(self) -> ROWS:\n    return {_CHEAP}\nlittle$ = small$",
        ("rows.small$()", "rows.little$()"),
    ),
    "super": _returning("hidden$", "super().filter(is_gone=True)", "ROWS"),
    "override of create": Part(
        """
        def create(self, **fields: typing.Any) -> typing.Any:
            return super().create(**{"is_paid": True, **fields})
        def start$(self) -> object:
            return self.create(cents=3).is_paid
        """,
        ("rows.start$()", "rows.create(cents=4)", "rows.get_or_create(cents=5)"),
    ),
    "name of a field": _returning(
        "rank$",
        'self.order_by("rank$", "-id")',
        "ROWS",
        in_model="rank$ = models.IntegerField(default=1)",
        probes=("Order$().rank$", "Order$.objects.only('id').first().rank$"),
    ),
    "name of a column": _returning(
        "agent$_id",
        "self.filter(agent$=None).count()",
        in_model='agent$ = models.ForeignKey(Tag$, models.CASCADE, null=True, related_name="+")',
        probes=("Order$().agent$_id",),
    ),
    "name of an annotation": _returning(
        "doubled$",
        'self.annotate(doubled$=F("cents") * 2)',
        "ROWS",
        test='return [getattr(o, "doubled$", None) for o in (*rows.doubled$(), *rows.all())]',
    ),
    "name of a reverse accessor": _returning(
        "lines$",
        "self.filter(lines$__isnull=False)",
        "ROWS",
        after_model="""
        class Line$(models.Model):
            order = models.ForeignKey(Order$, models.CASCADE, related_name="lines$")
        """,
        probes=("Order$.objects.first().lines$.count()",),
    ),
    "name of a default accessor": _returning(
        "note$_set",
        "self.filter(note$=None).count()",
        after_model="""
        class Note$(models.Model):
            order = models.ForeignKey(Order$, models.CASCADE)
        """,
        probes=("Order$.objects.first().note$_set.count()",),
    ),
    "name of a model's method": _returning(
        "due$",
        "self.filter(is_paid=False)",
        "ROWS",
        in_model="def due$(self) -> bool:\n    return not self.is_paid",
        probes=("Order$().due$()",),
    ),
    "name of Model": _returning("clean", _CHEAP, "ROWS", probes=("Order$().clean()",)),
    "name of a related manager": _returning("clear", "self.update(cents=0)", "int"),
    "template": Part(
        calls=("render('{% for o in rows.paid$ %}{{ o.pk }}{% endfor %}', rows=rows)",)
    ),
    "patched import": Part(
        "def coming$(self) -> ROWS:\n    return self.filter(placed__gt=timezone.now())",
        test="""
        with mock.patch("shop$.HOME.timezone") as clock:
            clock.now.return_value = "1999-01-01T00:00Z"
            return rows.coming$()
        """,
    ),
    "patched constant": Part(
        "def capped$(self) -> ROWS:\n    return self.filter(cents__lt=CAP$)",
        test='with mock.patch("shop$.HOME.CAP$", 150):\n    return rows.capped$()',
        above="CAP$ = 350",
    ),
    "patched instance": Part(
        "def number$(self) -> int:\n    return self.paid$().count()",
        test="""
        with mock.patch.object(rows, "paid$", return_value=Order$.objects.none()):
            return rows.number$()
        """,
    ),
}
"""These make sense in a query set and in a manager."""

QUERY_SET_METHODS = {
    "chain": _returning("best$", "self.exclude(cents=0).paid$().over$()", "ROWS"),
    "loop": _returning("spread$", "[order.cents for order in self], len(self)"),
    "slice": _returning("front$", "list(self[:2])"),
    "returning itself": Part(
        """
        def maybe$(self, cents: int = 0) -> ROWS:
            return self.over$(cents) if cents else self
        """,
        ("rows.maybe$() is rows", "rows.maybe$(150).paid$()"),
    ),
    "new query set": _returning("anew$", "Order$QuerySet(self.model).paid$()"),
    "own class": _returning("afresh$", "type(self)(self.model).paid$()"),
    "query set's property": Part(
        "@property\ndef worth$(self) -> int:\n    return sum(order.cents for order in self)",
        ("rows.all().worth$",),
    ),
    "queryset_only": Part(
        """
        def wipe$(self) -> int:
            return self.update(cents=0)
        wipe$.queryset_only = True
        def _shown$(self) -> int:
            return self.count()
        _shown$.queryset_only = False
        """,
        ("rows.wipe$()", "rows._shown$()"),
    ),
    "soft delete": Part(
        """
        def delete(self) -> typing.Any:
            return self.update(is_gone=True)
        def erase$(self) -> object:
            return super().delete()
        def purge$(self) -> object:
            return self.paid$().delete()
        """,
        ("rows.all().delete()", "rows.erase$()", "rows.purge$()", "hasattr(rows, 'delete')"),
    ),
    "state": Part(
        """
        mark$ = 0
        def _clone(self) -> typing.Any:
            clone = super()._clone()
            clone.mark$ = self.mark$
            return clone
        def marked$(self) -> ROWS:
            clone = self.all()
            clone.mark$ = 1
            return clone
        """,
        ("rows.marked$().paid$().mark$",),
    ),
    "patched query set": Part(
        test="""
        from shop$.HOME import Order$QuerySet
        with mock.patch.object(Order$QuerySet, "paid$", return_value="mocked"):
            return rows.paid$()
        """
    ),
    "query set in a string": Part(
        test="""
        with mock.patch("shop$.HOME.Order$QuerySet.over$", return_value="mocked"):
            return rows.over$()
        """
    ),
    "query set in isinstance": Part(
        test="""
        from shop$.HOME import Order$QuerySet
        return isinstance(rows.paid$(), Order$QuerySet), Order$QuerySet(Order$).paid$()
        """
    ),
    "query set in an annotation": Part(
        after_model="""
        def summary$(orders: Order$QuerySet) -> int:
            return orders.paid$().count()
        """,
        probes=("summary$(Order$.objects.all())",),
    ),
    "heir of the query set": Part(
        below="""
        class Strict$QuerySet(Order$QuerySet):
            def paid$(self) -> typing.Any:
                return super().paid$().filter(is_gone=False)
        """,
        in_model="strict = Strict$QuerySet.as_manager()",
        probes=("Order$.strict.paid$()", "Order$.strict.over$().paid$()"),
    ),
}

MANAGER_METHODS = {
    "get_queryset": _returning("unpaid$", "self.get_queryset().filter(is_paid=False)", "ROWS"),
    "super's get_queryset": _returning("every$", "super().get_queryset().order_by('-id')", "ROWS"),
    "get_queryset in a loop": Part(
        """
        def drain$(self) -> object:
            seen = []
            for _ in range(2):
                seen.append([order.cents for order in self.get_queryset()])
                self.update(cents=F("cents") - 1)
            return seen
        """,
        ("rows.drain$()",),
    ),
    "count after a loop": _returning("census$", "[o.cents for o in self.all()], self.count()"),
    "factory": Part(
        """
        def place$(self, cents: int) -> typing.Any:
            order = self.model(cents=cents)
            order.save(using=self._db)
            return order
        """,
        ("rows.place$(6)",),
    ),
    "manager's create": _returning("book$", "self.create(cents=7).customer_id, self.count()"),
    "db_manager": _returning("abroad$", 'self.db_manager("other").count()'),
    "related instance": _returning("owner$", 'getattr(self, "instance", None), self.count()'),
    "manager's property": Part(
        "@property\ndef size$(self) -> int:\n    return len(self.all())",
        ("rows.size$, rows.size$",),
    ),
    "natural key": Part(
        "def get_by_natural_key(self, cents: int) -> typing.Any:\n    return self.get(cents=cents)",
        ("rows.get_by_natural_key(100)",),
    ),
    "manager's delete": _returning("delete", "self.update(is_gone=True)", "int"),
    "patched get_queryset": Part(
        "def stock$(self) -> int:\n    return self.count()",
        test="""
        with mock.patch.object(rows, "get_queryset", return_value=Order$.objects.none()):
            return rows.stock$()
        """,
    ),
    "patched manager": Part(
        "def batch$(self) -> int:\n    return self.count()",
        test="""
        from shop$.HOME import Order$Manager
        with mock.patch.object(Order$Manager, "batch$", return_value="mocked"):
            return rows.batch$()
        """,
    ),
}

FORWARDERS = Part(
    """
    def paid$(self) -> ROWS:
        return self.get_queryset().paid$()
    def over$(self, cents: int = 150) -> ROWS:
        return self.get_queryset().over$(cents)
    """,
    ("rows.paid$()", "rows.over$()", "rows.over$(cents=250)"),
)


def _pair(name, in_manager, *calls):
    in_query_set = f"""
    def {name}$(self, low: int = 0, high: int = 250) -> ROWS:
        return self.filter(cents__gt=low, cents__lt=high)
    """
    return Part(in_query_set, (f"rows.all().{name}$()",)), Part(in_manager, calls)


PAIRS = {
    "forwarder of all arguments": _pair(
        "span",
        """
        def span$(self, *args: int, **kwargs: int) -> ROWS:
            return self.get_queryset().span$(*args, **kwargs)
        """,
        "rows.span$(100, high=400)",
    ),
    "forwarder with another default": _pair(
        "band",
        """
        def band$(self, low: int = 150, high: int = 250) -> ROWS:
            return self.get_queryset().band$(low, high)
        """,
        "rows.band$()",
    ),
    "forwarder with other parameters": _pair(
        "zone",
        """
        def zone$(self, high: int = 250, low: int = 0) -> ROWS:
            return self.get_queryset().zone$(low, high)
        """,
        "rows.zone$(400)",
    ),
    "forwarder with another name": _pair(
        "tier",
        "def level$(self) -> ROWS:\n    return self.get_queryset().tier$()",
        "rows.level$()",
    ),
    "forwarder that filters": _pair(
        "slot",
        "def slot$(self) -> ROWS:\n    return self.get_queryset().slot$().filter(is_paid=True)",
        "rows.slot$()",
    ),
    "forwarder through all": _pair(
        "step", "def step$(self) -> ROWS:\n    return self.all().step$()", "rows.step$()"
    ),
}
"""A method of the query set, and one of the manager that calls it."""
