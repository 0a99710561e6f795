"""Real servers serve compiled code, and reloaders follow an edit to a type in another module."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import pytest

FILES = {
    "fishery/asgi.py": """
        from .shop import stock
        async def app(scope, receive, send):
            await send({"type": "http.response.start", "status": 200})
            await send({"type": "http.response.body", "body": stock().who().encode()})
    """,
    "fishery/wsgi.py": """
        import sys
        from .shop import stock
        def application(environment, start_response):
            start_response("200 OK", [])
            return [f"{stock().who()} {sys.executable}".encode()]
    """,
    "site.wsgi": "from fishery.wsgi import application\n",
    "fishery/settings.py": 'SECRET_KEY = "-"\nDEBUG = True\nROOT_URLCONF = "fishery.urls"\n',
    "fishery/urls.py": """
        from django.http import HttpResponse
        from django.urls import path
        from .shop import stock
        urlpatterns = [path("", lambda request: HttpResponse(stock().who()))]
    """,
    "manage.py": """
        import os
        from django.core.management import execute_from_command_line
        os.environ["DJANGO_SETTINGS_MODULE"] = "fishery.settings"
        execute_from_command_line()
    """,
}
SERVERS = {
    "uvicorn": "-m uvicorn fishery.asgi:app --reload --lifespan off --port {port}",
    "django": "manage.py runserver 127.0.0.1:{port}",
}
UWSGI = Path(sys.executable).with_name("uwsgi")
UWSGI_OPTIONS = "--need-app --master --lazy-apps --processes 2 --wsgi-file site.wsgi"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def serving(command, project):
    options = {"cwd": project.root, "env": project.env, "start_new_session": True}
    with subprocess.Popen(command, **options) as server:
        try:
            yield
        finally:
            os.killpg(server.pid, signal.SIGKILL)


def answers(port):
    """Yield what the server answers, again and again. Give up only if it seems to hang."""
    for _ in range(600):
        connection = HTTPConnection("127.0.0.1", port, timeout=120)
        with suppress(OSError, HTTPException):
            connection.request("GET", "/")
            # A server that restarts between the headers and the body seems to answer nothing.
            if body := connection.getresponse().read():
                yield body.decode()
        connection.close()
        time.sleep(0.2)


@pytest.mark.slow
@pytest.mark.parametrize("server", SERVERS)
@pytest.mark.parametrize("how", ["run", "editable"])
def test_a_reloader_follows_a_type(server, how, fishery, project, environment):
    fishery(folder="fishery")
    project.write(FILES)
    start = [project.command, "run", "--lenient"]
    if how == "editable":
        made = environment()
        made.install("--editable", project.root)
        start = [made.python]
    port, shop = free_port(), project.root / "fishery/shop.py"
    with serving([*start, *SERVERS[server].format(port=port).split()], project):
        assert next(answers(port)) == "Herring"
        edited = shop.read_text().replace("Herring", "Sardine")
        for number, answer in enumerate(answers(port)):
            if answer != "Herring":
                break
            if number % 15 == 0:  # A reloader misses an edit that comes before its first look.
                shop.write_text(edited)
        assert answer == "Sardine"


@pytest.mark.slow
@pytest.mark.skipif(not UWSGI.exists(), reason="needs pip install uwsgi, which .ci/run does")
def test_uwsgi_serves_an_editable_project(fishery, project, environment):
    fishery(folder="fishery")
    project.write(FILES)
    made = environment()
    made.install("--editable", project.root)
    port = free_port()
    places = "--virtualenv", made.bin.parent, "--http-socket", f"127.0.0.1:{port}"
    with serving([UWSGI, *UWSGI_OPTIONS.split(), *places], project):
        assert next(answers(port)) == f"Herring {UWSGI}"
