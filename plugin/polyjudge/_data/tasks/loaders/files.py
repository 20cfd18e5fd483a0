"""Finds the file that a task's `source` names: on disk, at an address, or inside an archive."""

import re
import tarfile
import zipfile
from pathlib import Path

from polyjudge._data.paths import beside
from polyjudge._data.sheets.limits import check_file_size
from polyjudge._data.tasks.download import fetch
from polyjudge._records.errors import suggest
from polyjudge._records.task_spec import TaskSpec

_SHA256 = re.compile(r"[0-9a-fA-F]{64}")


def located_file(task: TaskSpec, path: str | None, url: str | None, sha256: str | None) -> Path:
    """Returns the local file, or a checked download."""
    if (path is None) == (url is None):
        raise task.error("source", "give either path, for a local file, or url with sha256.")
    # YAML may give a number where a text is meant, so each key goes through `str`.
    if url is not None:
        return _downloaded_file(task, str(url), str(sha256))
    if sha256 is not None:
        raise task.error("source.sha256", "a checksum goes with a url. Remove it for a local file.")
    return _local_file(task, str(path))


def _downloaded_file(task: TaskSpec, url: str, sha256: str) -> Path:
    if not _SHA256.fullmatch(sha256):
        message = "a url needs the file's SHA-256, as `sha256sum FILE` prints it."
        raise task.error("source.sha256", message)
    return fetch(url, sha256.lower())


def _local_file(task: TaskSpec, name: str) -> Path:
    path = beside(task.path, name)
    if not path.is_file():
        neighbours = sorted(neighbour.name for neighbour in task.path.parent.iterdir())
        raise task.error("source.path", f"{path} does not exist. {suggest(name, neighbours)}")
    return path


def read_member(task: TaskSpec, archive_path: Path, member: str) -> bytes:
    """Returns the content of one file in a zip or tar archive."""
    try:
        if zipfile.is_zipfile(archive_path):
            with zipfile.ZipFile(archive_path) as zip_archive:
                check_file_size(zip_archive.getinfo(member).file_size, member)
                return zip_archive.read(member)
        with tarfile.open(archive_path) as tar_archive:
            check_file_size(tar_archive.getmember(member).size, member)
            extracted = tar_archive.extractfile(member)  # None for a folder
            return extracted.read() if extracted else b""
    except (KeyError, tarfile.TarError, zipfile.BadZipFile):
        message = f"{archive_path} is no zip or tar archive with '{member}' in it."
        raise task.error("source.member", message) from None
