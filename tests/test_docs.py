"""The manual's examples pass strict mypy and print what it says; its links lead somewhere."""

import re
from itertools import pairwise
from pathlib import Path

import pytest

import swarm_types
from swarm_types_mypy import codes

ROOT = Path(__file__).parent.parent
PAGES = {
    str(path.relative_to(ROOT)): path.read_text(encoding="utf-8")
    for path in [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
}
EXAMPLE = re.compile(r"^```python\n(.*?)^```\n(?:\s*^```text\n(.*?)^```\n)?", re.M | re.S)
STRICT = """
    [tool.mypy]
    plugins = ["swarm_types.mypy"]
    strict = true

    [[tool.mypy.overrides]]
    module = "rich.*"  # pydantic imports it if it is installed, and it imports IPython in turn.
    follow_imports = "skip"
"""
DJANGO_PROJECT = {
    "pyproject.toml": """
        [tool.mypy]
        plugins = ["swarm_types.mypy", "mypy_django_plugin.main"]
        strict = true

        [tool.django-stubs]
        django_settings_module = "settings"
    """,
    "settings.py": """
        INSTALLED_APPS = ["shop"]
        DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
        DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
    """,
    "shop/__init__.py": "",
    "main.py": """
        import os

        import django
        from django.core.management import call_command

        os.environ["DJANGO_SETTINGS_MODULE"] = "settings"
        django.setup()
        call_command("migrate", run_syncdb=True, verbosity=0)

        from shop import calls, models

        print(models.RushOrder.objects.count())
    """,
}


@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if EXAMPLE.search(text)])
def test_examples_of_a_page_run_as_one_program(page, project):
    code, output = map("".join, zip(*EXAMPLE.findall(PAGES[page]), strict=True))
    project.configure({"pyproject.toml": STRICT}, "run")
    project.write({"main.py": code})
    done = project.swarm_types("run", "main.py")
    assert (done.returncode, done.stderr, done.stdout) == (0, "", output)


def test_first_example_of_the_readme_runs_in_a_django_project(project):
    models, calls = re.findall(r"^```py\n(.*?)^```", PAGES["README.md"], re.M | re.S)
    project.write(DJANGO_PROJECT | {"shop/models.py": models})
    project.write({"shop/calls.py": "from shop.models import Order, RushOrder\n" + calls})
    done = project.swarm_types("run", "main.py")
    assert (done.returncode, done.stderr, done.stdout) == (0, "", "1\n")


def anchors(text):
    headings = re.findall(r"^#+ (.*)", text, re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", PAGES[page], flags=re.S)
    broken = []
    for link in re.findall(r"\]\((?!http)([^)]*)\)", prose):
        name, _, anchor = link.partition("#")
        target = (ROOT / page).parent / name if name else ROOT / page
        if not target.exists() or (anchor and anchor not in anchors(target.read_text("utf-8"))):
            broken.append(link)
    assert broken == []


def test_readme_lists_every_page():
    assert [page for page in PAGES if f"]({page})" not in PAGES["README.md"]] == ["README.md"]


def test_each_page_links_to_the_next_in_the_order_of_the_readme():
    names = re.findall(r"^\| \[.*?\]\(docs/(.*?)\)", PAGES["README.md"], re.M)
    endings = {name: PAGES[f"docs/{name}"].splitlines()[-1] for name in names}
    assert [name for name, after in pairwise(names) if f"]({after})" not in endings[name]] == []


def test_every_public_name_and_error_code_has_a_heading():
    reference = PAGES["docs/reference.md"]
    headings = " ".join(re.findall(r"^### (.*)", reference, re.M))
    assert set(swarm_types.__all__) <= set(re.findall(r"\w+", headings))
    used = {code.code for code in vars(codes).values() if isinstance(code, codes.ErrorCode)}
    assert used == {each for each in anchors(reference) if each.startswith("swarm-")}
