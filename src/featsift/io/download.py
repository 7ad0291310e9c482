"""Getting public files: from the raw folder, else a mirror, else their URLs. Always verified."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path

import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry

from featsift.core.errors import InputError
from featsift.core.files import atomic, sha256_of
from featsift.io.places import MIRROR, RAW, find_local

TIMEOUT_SECONDS = (5, 20)  # to connect, and between bytes
RETRY = Retry(
    total=4,
    connect=1,  # without a network, waiting does not help
    read=1,
    status_forcelist=(429, 500, 502, 503, 504),
    backoff_factor=1,
    backoff_jitter=1,  # so that jobs that were refused together do not return together
    retry_after_max=60,
    raise_on_status=False,
)
_WEB_PAGE = re.compile(rb"<!doctype html|<html", re.IGNORECASE)


class DownloadError(InputError):
    """A public file cannot be had."""

    CURES = (
        f"Connect to the internet, or download the files yourself into {RAW}/, or set {MIRROR} "
        "to a folder that has them. Then run the same command again."
    )


def fetch(name: str, sha256: str, urls: Sequence[str]) -> Path:
    """Return the path of the file in the raw folder, after putting it there if need be."""
    target, found = RAW / name, find_local(name)
    if found is not None and (actual := sha256_of(found)) != sha256:
        replacement = f" with {urls[0]}" if urls else ""
        raise DownloadError(
            f"{found} has the SHA-256 checksum {actual}, not {sha256}. Remove it or replace "
            f"it{replacement}"
        )
    if found != target:
        with atomic(target) as draft:
            if found is None:
                _download(draft, sha256, urls)
            else:
                shutil.copyfile(found, draft)
    return target


def _download(draft: Path, sha256: str, urls: Sequence[str]) -> None:
    failures = []
    for url in urls:
        try:
            _save(url, draft)
        except requests.RequestException as error:
            failures.append(f"{url} ({_cause(error)})")
            continue
        if sha256_of(draft) == sha256:
            return
        failures.append(f"{url} ({_wrong_content(draft)})")
    raise DownloadError(f"{draft.name} could not be downloaded from {' or '.join(failures)}")


def _save(url: str, draft: Path) -> None:
    with requests.Session() as session:
        session.mount("http://", HTTPAdapter(max_retries=RETRY))
        session.mount("https://", HTTPAdapter(max_retries=RETRY))
        with session.get(url, stream=True, timeout=TIMEOUT_SECONDS) as response:
            response.raise_for_status()
            with draft.open("wb") as file:
                file.writelines(response.iter_content(2**16))


def _cause(error: requests.RequestException) -> str:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        status = error.response.status_code
        advice = "; try again later" if status in RETRY.status_forcelist else ""
        return f"the server refused: {status} {error.response.reason}{advice}"
    if isinstance(error, requests.exceptions.SSLError):
        return "no secure connection: a proxy may be in the way, or a certificate is not trusted"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the connection broke before the end of the file"
    if isinstance(error, requests.ConnectionError | requests.Timeout):
        return "no connection: the network is down, or the server does not answer"
    return str(error)


def _wrong_content(file: Path) -> str:
    with file.open("rb") as stream:
        if _WEB_PAGE.search(stream.read(1024)):
            return "a web page came in place of the file, perhaps a proxy's or a sign-in page"
    return "wrong checksum: the file is cut off or has changed"
