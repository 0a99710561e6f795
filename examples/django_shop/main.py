"""A Django shop. In this folder, run `python main.py`, or check it with `python -m mypy .`."""

import os

import django
from django.core.management import call_command
from django.template import Context, Template


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "shop.settings"
    django.setup()
    call_command("migrate", run_syncdb=True, verbosity=0)

    from shop.models import Customer, Order, RushOrder  # Only once Django is set up.

    ann, bo = (Customer.objects.create(name=name) for name in ("Ann", "Bo"))
    for customer, cents, is_paid in (ann, 1200, True), (ann, 800, False), (bo, 500, True):
        Order.objects.create(customer=customer, cents=cents, is_paid=is_paid)

    print("Paid:", Order.objects.paid().summary())
    print("Ann has paid:", ann.orders.paid().cents)
    print("Rush:", RushOrder.objects.filter(cents__gt=5000).paid().summary())
    page = Template("{{ customer.name }} has paid: {{ customer.orders.paid.cents }}")
    print(page.render(Context({"customer": bo})))


if __name__ == "__main__":
    main()
