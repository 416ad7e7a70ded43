"""The HTTP client under both SDKs, which sends nothing anywhere that the user did not name."""

import ipaddress
from functools import cache
from urllib.parse import urlsplit

import httpx

from reinflect.errors import InputError
from reinflect.llm.providers.endpoint import Endpoint

CONNECT_SECONDS = 10.0

PLAIN_HEADERS = frozenset(
    {"host", "accept", "accept-encoding", "authorization", "connection", "user-agent"}
    | {"content-length", "content-type", "transfer-encoding"}
)
"""All that another server gets. OpenAI's SDK adds the organisation, project and more from the environment."""

_certificates = cache(httpx.create_ssl_context)  # Loading them takes longer than a request.


def http_client(endpoint: Endpoint) -> httpx.Client:
    seconds = endpoint.options.timeout
    url = urlsplit(endpoint.url)
    try:
        return httpx.Client(
            timeout=httpx.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS)),
            verify=_certificates(),
            follow_redirects=False,
            # HTTP_PROXY would take the sentences meant for a local model off the machine.
            trust_env=not _is_local(url.hostname or ""),
            event_hooks={"request": [_keep_plain_headers] if endpoint.options.base_url else []},
        )
    except ImportError, ValueError, httpx.InvalidURL:  # Their messages can quote a proxy's password.
        raise InputError(
            "cannot use the proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY; SOCKS needs httpx[socks]"
        ) from None


def _keep_plain_headers(request: httpx.Request) -> None:
    for name in set(request.headers) - PLAIN_HEADERS:
        del request.headers[name]


def _is_local(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified
