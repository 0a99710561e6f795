"""Where a package came from, in a form that installers take, and without any credentials."""

import json
import re
from dataclasses import dataclass
from importlib.metadata import Distribution
from pathlib import Path
from urllib.parse import parse_qs, urlsplit, urlunsplit
from urllib.request import url2pathname

from packaging.requirements import Requirement

_VARIABLES = re.compile(r"\$\{[\w-]+\}(:\$\{[\w-]+\})?")


@dataclass(frozen=True)
class Origin:
    location: str
    """The URL of a folder, an archive or a repository."""
    vcs: str = ""
    revision: str = ""
    subdirectory: str = ""
    is_editable: bool = False
    needs_credentials: bool = False

    @property
    def url(self) -> str:
        """The URL for a requirement."""
        url = f"{self.vcs}+{self.location}" if self.vcs else self.location
        url += f"@{self.revision}" if self.revision else ""
        return url + (f"#subdirectory={self.subdirectory}" if self.subdirectory else "")

    @property
    def path(self) -> Path | None:
        """The folder, the archive or the repository, if it is on this machine."""
        parts = urlsplit(self.location)
        if parts.scheme != "file":
            return None
        return Path(url2pathname(f"//{parts.netloc}{parts.path}" if parts.netloc else parts.path))

    def requirement(self, wanted: Requirement) -> str:
        """Return `wanted`, with the URL in place of any versions."""
        extras = f"[{','.join(sorted(wanted.extras))}]" if wanted.extras else ""
        marker = f" ; {wanted.marker}" if wanted.marker else ""
        return f"{wanted.name}{extras} @ {self.url}{marker}"

    def remarks(self, name: str) -> list[str]:
        """Return what the user must know once the URL of the package `name` is written."""
        if self.needs_credentials:
            return [f"The URL of {name} is written without credentials. Your installer needs them."]
        if self.path:
            return [f"Other machines need {name} at the same path, or a git URL in its place."]
        return []

    def for_poetry(self) -> dict[str, object]:
        table: dict[str, object]
        if self.vcs:
            table = {self.vcs: self.location, "rev": self.revision}
        elif self.path:
            table = {"path": self.path.as_posix(), "develop": self.is_editable}
        else:
            table = {"url": self.location}
        table["subdirectory"] = self.subdirectory
        return {key: value for key, value in table.items() if value}


def of_installed(distribution: Distribution) -> Origin | None:
    """Read the installer's record. A package that was found by its name has none."""
    try:
        record = json.loads(distribution.read_text("direct_url.json") or "")
        location, needs_credentials = _without_credentials(record["url"])
    except (ValueError, KeyError):
        return None
    vcs = record.get("vcs_info", {})
    return Origin(
        location,
        vcs.get("vcs", ""),
        vcs.get("commit_id", ""),
        record.get("subdirectory", ""),
        record.get("dir_info", {}).get("editable", False),
        needs_credentials,
    )


def of_requirement(requirement: Requirement) -> Origin | None:
    """Read the URL that a project gives, unless only one tool can, as with `{root:uri}`."""
    url = requirement.url or ""
    parts = urlsplit(url)
    if "://" not in url or "{" in parts.path:
        return None
    vcs, _, scheme = parts.scheme.rpartition("+")
    path, _, revision = parts.path.partition("@") if vcs else (parts.path, "", "")
    query = f"?{parts.query}" if parts.query else ""
    location, needs_credentials = _without_credentials(f"{scheme}://{parts.netloc}{path}{query}")
    (subdirectory, *_) = parse_qs(parts.fragment).get("subdirectory", [""])
    return Origin(location, vcs, revision, subdirectory, needs_credentials=needs_credentials)


def _without_credentials(url: str) -> tuple[str, bool]:
    """Return `url` without a user, a password or a query, and whether it had any."""
    parts = urlsplit(url)
    user, _, host = parts.netloc.rpartition("@")
    # The user of an ssh URL is no secret, and neither is the name of a variable that holds one.
    is_public = _VARIABLES.fullmatch(user) or (parts.scheme == "ssh" and ":" not in user)
    if not parts.query and (is_public or not user):
        return url, False
    return urlunsplit((parts.scheme, parts.netloc if is_public else host, parts.path, "", "")), True
