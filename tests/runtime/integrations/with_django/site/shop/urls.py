from django.contrib import admin
from django.http import HttpRequest
from django.urls import path

from swarm_types.django import SwarmQuerySet

from .models import Order


@admin.action
def settle(_: object, request: HttpRequest, orders: SwarmQuerySet[Order]) -> None:
    orders.settle()


admin.site.register(Order, actions=[settle], list_filter=["is_paid"], search_fields=["cents"])
urlpatterns = [path("admin/", admin.site.urls)]
