"""A group call on an abstract method raises, on every route, and `super()` reaches its body."""

import asyncio
from abc import ABC, abstractmethod
from collections import deque
from typing import TypeVar
from unittest import mock

import pytest

from swarm_types import Chainable, Swarm, SwarmList, common_class, group, menu
from swarm_types._compiled import Site

E = TypeVar("E")


class Job(Chainable, ABC):
    @group
    @classmethod
    @abstractmethod
    def save(cls, jobs):
        return "body"

    @group(name="cost", property=True)
    @classmethod
    @abstractmethod
    def total_cost(cls, jobs): ...

    @group
    @classmethod
    @abstractmethod
    async def send(cls, jobs): ...

    @group
    @classmethod
    def label(cls, jobs):
        return "jobs"


class Mail(Job):
    @classmethod
    def save(cls, jobs):
        return f"mail, {super().save(jobs)}"

    @classmethod
    def total_cost(cls, jobs):
        return 1

    @classmethod
    async def send(cls, jobs):
        return "sent"


class Draft(Job):
    @classmethod
    @abstractmethod
    def label(cls, jobs): ...


class Queue(deque[E], Swarm[E]): ...


class Jobs(SwarmList[Job]): ...


def refusal(call):
    with pytest.raises(TypeError) as caught:
        call()
    return str(caught.value)


def message(name, cls="Job"):
    return (
        f"group method '{name}' of {cls} is abstract: call it on a collection "
        "whose element type implements it, or split the elements by class"
    )


@pytest.mark.parametrize(
    "jobs",
    [
        Swarm([], of=common_class([], bound=Job)),
        SwarmList([Mail()], of=Job),
        SwarmList[Mail]([Mail()]).of_class(Job),
        Queue[Job](),
        Jobs(),
    ],
)
def test_every_kind_of_swarm_refuses_the_call_but_has_the_attribute(jobs):
    assert (hasattr(jobs, "save"), jobs.label()) == (True, "jobs")
    assert refusal(jobs.save) == refusal(jobs.save) == message("save")
    assert refusal(lambda: jobs.cost) == message("cost")
    assert refusal(jobs.send) == message("send")
    assert refusal(next(item.call for item in menu(jobs) if item.name == "save")) == message("save")


def test_an_override_runs_and_reaches_the_body_through_super():
    mails = SwarmList[Mail]()
    assert (mails.save(), mails.cost, asyncio.run(mails.send())) == ("mail, body", 1, "sent")


def test_a_method_is_abstract_without_abcmeta_too():
    class Task:
        @group
        @classmethod
        @abstractmethod
        def save(cls, tasks): ...

    assert refusal(SwarmList[Task]().save) == message("save", "Task")


def test_a_patch_stands_in_for_an_abstract_method():
    class Fax(Job): ...

    jobs = SwarmList[Fax]()
    with mock.patch.object(Job, "save", return_value="patched"):
        assert jobs.save() == "patched"
    assert refusal(jobs.save) == message("save", "Fax")


def test_a_compiled_call_refuses_it_each_time():
    site = Site("save", "", "Job")
    assert refusal(site.bind([])) == refusal(site.bind([])) == message("save")
    assert site.plain == frozenset()


@pytest.mark.parametrize(("name", "abstract"), [("save", Job), ("label", Draft)])
def test_a_compiled_call_on_cls_refuses_it_after_a_concrete_class(name, abstract):
    site = Site(name)
    assert site.bind([], Mail)() == getattr(Mail, name)([])
    assert site.plain == frozenset()
    assert refusal(site.bind([], abstract)) == message(name, abstract.__name__)
