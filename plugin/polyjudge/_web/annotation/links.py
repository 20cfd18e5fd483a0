"""Keeps the secret of each rater's link.

People publish the folder of a study, so the secrets are in the user's own settings folder. The study
holds only a random name for that file.
"""

import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import typer
from pydantic import Field

from polyjudge._data.journal import replace_file
from polyjudge._data.json_file import read_json
from polyjudge._records.base import Record
from polyjudge._records.hashing import digest

from .names import name_key

_STUDY_ID = ".links_id"
_SECRET_BYTES = 24


class _SecretsFile(Record):
    """The secret of everybody who was ever invited to one study."""

    format: Literal[1] = 1
    secrets: dict[str, Annotated[str, Field(pattern=r"^[\w-]{32,}$")]] = {}
    """By the `name_key` of the rater."""


class Links(NamedTuple):
    """Who may use the page."""

    secret_by_rater: dict[str, str]
    path: Path
    """The file that keeps the secrets."""

    def rater_with(self, secret: str) -> str | None:
        """Returns the name of the rater whose link has this secret, or None."""
        for rater, expected in self.secret_by_rater.items():
            if secrets.compare_digest(secret.encode(), expected.encode()):
                return rater
        return None


def links_for(folder: Path, raters: Sequence[str]) -> Links:
    """Returns the links of these raters to the study in a folder. A rater keeps an earlier link."""
    path = _secrets_path(folder)
    saved = _SecretsFile()
    if path.is_file():
        saved = read_json(path, _SecretsFile, fix="Delete the file, and send everybody a new link.")
    secret_by_key = dict(saved.secrets)
    for rater in raters:
        secret_by_key.setdefault(name_key(rater), secrets.token_urlsafe(_SECRET_BYTES))
    # The folder's mode protects the file from the moment at which it is made.
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    replace_file(path, _SecretsFile(secrets=secret_by_key).model_dump_json(indent=2).encode())
    path.chmod(0o600)
    return Links({rater: secret_by_key[name_key(rater)] for rater in raters}, path)


def _secrets_path(folder: Path) -> Path:
    """Returns the file of a study's secrets. It stays the same if the study is moved."""
    id_path = folder / _STUDY_ID
    if not id_path.is_file():
        replace_file(id_path, secrets.token_hex().encode())
    name = digest(id_path.read_text("utf-8").strip(), size=16)
    return Path(typer.get_app_dir("polyjudge")) / "links" / f"{name}.json"
