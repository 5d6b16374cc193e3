"""The one way that we talk to an OpenAI-compatible server, and where its key is kept."""

import asyncio
import os
import re
import threading
from collections.abc import Mapping
from functools import cache
from json import loads
from typing import Any

import httpx
import keyring
from keyring.errors import KeyringError

from asmeant import settings
from asmeant.errors import AsmeantError, ServerError

KEY_VARIABLE = "ASMEANT_API_KEY"
LARGEST_ANSWER_BYTES = 8_000_000
_SERVICE = "asmeant"
_KEY = re.compile("[!-~]*")
_REFUSALS = {
    401: "wants a valid key",
    403: "refused the key",
    404: "does not know this address or model; most addresses end in /v1",
    413: "refused the request as too large",
    429: "is limiting our requests; try again later",
}
_keyring_lock = threading.Lock()  # or a slow lookup could cache what a new key has just replaced
_tls_context = cache(httpx.create_ssl_context)  # reading the certificates takes longer than a local request


def post(
    address: str,
    path: str,
    *,
    timeout_s: float,
    json: Mapping[str, Any] | None = None,
    data: Mapping[str, Any] | None = None,
    files: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """The server's JSON object, within `timeout_s` in all.

    A message never quotes the server, which may echo the key or the dictated text.
    """
    server = f"The server at {origin(address)}"
    key = server_key(address)
    headers = {"Authorization": f"Bearer {_checked(key)}"} if key else {}
    url = f"{address.rstrip('/')}/{path.lstrip('/')}"
    try:
        # httpx times each read apart, so by itself it would wait for ever on a server that trickles.
        exchange = _exchange(server, url, headers=headers, json=json, data=data, files=files)
        body = asyncio.run(asyncio.wait_for(exchange, timeout_s))
    except TimeoutError:
        raise ServerError(f"{server} did not answer within {timeout_s:.3g} s") from None
    except httpx.ConnectError as error:
        cause = "has a certificate that we cannot trust" if "CERTIFICATE" in str(error) else "cannot be reached"
        raise ServerError(f"{server} {cause}") from None
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise ServerError(f"{server} broke off the exchange ({type(error).__name__})") from None
    return _object(server, body)


async def _exchange(server: str, url: str, **request: Any) -> bytes:
    # A proxy could read a plain http request, key and all. For the same reason no redirect is followed.
    client = httpx.AsyncClient(timeout=None, verify=_tls_context(), trust_env=url.startswith("https:"))
    async with client, client.stream("POST", url, **request) as response:
        if not response.is_success:
            status = response.status_code
            other = "redirects elsewhere; give its final address" if response.is_redirect else "reported an error"
            withheld = status == 401 and not request["headers"] and os.environ.get(KEY_VARIABLE)
            hint = f". With two servers, {KEY_VARIABLE} needs an ADDRESS=KEY entry for each" if withheld else ""
            raise ServerError(f"{server} {_REFUSALS.get(status, other)} (HTTP {status}){hint}")
        body = bytearray()
        async for piece in response.aiter_bytes():
            body += piece
            if len(body) > LARGEST_ANSWER_BYTES:
                raise ServerError(f"{server} sent more than {LARGEST_ANSWER_BYTES // 10**6} MB")
        return bytes(body)


def _object(server: str, body: bytes) -> dict[str, Any]:
    if not body.strip():
        raise ServerError(f"{server} sent an empty answer")
    try:
        answer = loads(body)
    except (ValueError, RecursionError):
        answer = None
    if not isinstance(answer, dict):
        raise ServerError(f"{server} sent an answer that is not a JSON object")
    if answer.get("error"):
        raise ServerError(f"{server} reported an error")
    return answer


def origin(address: str) -> str:
    """Scheme, host and port: what a key belongs to, and all of an address that a message may show."""
    try:
        url = httpx.URL(address)
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host or not 0 <= (url.port or 0) < 2**16:
        raise ServerError("A server's address looks like http://localhost:8080/v1")
    return f"{url.scheme}://{url.netloc.decode()}"


def server_key(address: str) -> str:
    """From the keyring, or else from the environment, as KEY or ADDRESS=KEY entries. Empty for none."""
    wanted = origin(address)
    with _keyring_lock:
        if stored := _stored_key(wanted):
            return stored
    value = os.environ.get(KEY_VARIABLE, "").strip()
    if "://" not in value:
        return value if value and _is_the_only_server(wanted) else ""
    entries = (entry.partition("=") for entry in value.split())
    return next((key for owner, _, key in entries if "://" in owner and origin(owner) == wanted), "")


def _is_the_only_server(wanted: str) -> bool:
    """A key that does not say whose it is must not reach another's host."""
    try:
        saved = settings.load()
        return all(origin(address) == wanted for address in (saved.chat_server, saved.transcription_server) if address)
    except AsmeantError:
        return False


def set_server_key(address: str, key: str) -> None:
    """An empty key removes the stored one."""
    owner, key = origin(address), _checked(key.strip())
    with _keyring_lock:
        try:
            if key:
                keyring.set_password(_SERVICE, owner, key)
            elif keyring.get_password(_SERVICE, owner):
                keyring.delete_password(_SERVICE, owner)
        except KeyringError:
            raise ServerError(f"The system keyring is missing or locked: put the key in {KEY_VARIABLE}") from None
        _stored_key.cache_clear()


@cache  # a locked keyring would otherwise ask for its password at every request
def _stored_key(owner: str) -> str:
    try:
        return keyring.get_password(_SERVICE, owner) or ""
    except KeyringError:
        return ""


def _checked(key: str) -> str:
    if not _KEY.fullmatch(key):
        raise ServerError("The server's key holds a space or a character that is not ASCII: enter it again")
    return key
