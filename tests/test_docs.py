"""The manual's examples pass strict mypy and print what it says; its links lead somewhere."""

import re
from pathlib import Path

import pytest

import swarm_types
from swarm_types_mypy import codes

ROOT = Path(__file__).parent.parent
PAGES = {
    str(path.relative_to(ROOT)): path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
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


@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if EXAMPLE.search(text)])
def test_examples_of_a_page_run_as_one_program(page, project):
    code, output = map("".join, zip(*EXAMPLE.findall(PAGES[page]), strict=True))
    project.configure({"pyproject.toml": STRICT}, "run")
    project.write({"main.py": code})
    done = project.swarm_types("run", "main.py")
    assert (done.returncode, done.stderr, done.stdout) == (0, "", output)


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


def test_every_public_name_and_error_code_has_a_heading():
    headings = " ".join(re.findall(r"^## (.*)", PAGES["docs/api.md"], re.M))
    assert set(swarm_types.__all__) <= set(re.findall(r"\w+", headings))
    used = {code.code for code in vars(codes).values() if isinstance(code, codes.ErrorCode)}
    assert used == {each for each in anchors(PAGES["docs/errors.md"]) if each.startswith("swarm-")}
