"""Sort what can go wrong with a request by what to do about it, for both vendors alike."""

import math
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

lazy import httpx

MAX_MESSAGE = 200

_SPENT = re.compile(
    r"insufficient_quota|billing_hard_limit|credit_balance_exhausted|(/ ?|per[ -])month|monthly",
    re.IGNORECASE,
)
_NO_MODEL = re.compile(
    r"model_not_found|(invalid|unknown) model|\bmodel\b.*\b(not found|not exist|was removed)", re.IGNORECASE
)
_COMPLAINT = re.compile(
    r"^\W*error\W*(?:$|[:\d])|\b(?:rate.?limit|too many requests|try again later|bad gateway|invalid api key"
    r"|an error occurred|(?:server|internal|upstream|connection|network) error|quota exceeded"
    r"|(?:service|temporarily) unavailable|(?:request|gateway) time(?:d | |-)?out"
    r"|(?:server|model|engine) (?:is )?(?:currently )?(?:busy|overloaded))"
)


class RequestError(Exception):
    """Its message completes a sentence that starts with the server's name."""

    def __init__(self, what: str, detail: str = "", wait: float | None = None) -> None:
        super().__init__(what)
        self.detail = detail
        """The server's own words, which may quote a secret."""
        self.wait = wait
        """The seconds that the server asked for."""


class TransientError(RequestError):
    """The same request may work in a moment."""


class UnreachableError(TransientError):
    """No connection was made."""


class RateLimitError(TransientError):
    """Every request has to slow down."""


class RejectedError(RequestError):
    """This request will never work as it is. Others may."""


class NoRoomError(RejectedError):
    """The model spent its tokens before it wrote anything."""


class FatalError(RequestError):
    """No request will work."""


class NotFoundError(FatalError):
    pass


def error_for(status: int, headers: Mapping[str, str], body: object, model: str) -> RequestError:
    detail, wait = _detail(body), _retry_after(headers)
    if 300 <= status < 400:
        return FatalError(
            "redirects elsewhere, and redirects are not followed; give the final URL to --base-url"
        )
    if status in (401, 498):  # 498 is Cohere's. The detail is left out: OpenAI's quotes part of the key.
        return FatalError(
            "refused the API key; check it, and with --base-url name its variable in --api-key-env"
        )
    if status == 403:
        return FatalError("refused access with this API key", detail)
    if status == 402 or (status in (400, 429) and _SPENT.search(str(body))):
        return FatalError("says that the key's quota is spent", detail)
    if status == 429 and "request too large" in detail.casefold():
        return RejectedError("allows this key too few tokens a minute for the request", detail)
    if status == 429:
        return RateLimitError("limited the rate", detail, wait)
    if status == 404 or (status in (400, 422) and _NO_MODEL.search(detail)):
        return NotFoundError(f"knows no model called {model}, or serves its API under another path", detail)
    if status == 400 and "output limit was reached" in detail:
        return NoRoomError("ran out of tokens", detail)
    if status in (400, 413, 422):
        return RejectedError("rejected the request", detail)
    if status in (408, 409, 499) or (status >= 500 and status != 501):
        return TransientError(f"answered with status {status}", detail, wait)
    return FatalError(f"answered with status {status}", detail)


def connection_error(error: BaseException | None) -> RequestError:
    """For an error of httpx."""
    if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout | httpx.ProxyError):
        return UnreachableError("could not be reached", str(error))
    if isinstance(error, httpx.TimeoutException):
        return TransientError("did not answer within --timeout")
    return TransientError("dropped the connection")


def unreadable() -> RequestError:
    return TransientError("answered with something that is not a model's reply in JSON")


def is_error_message(text: str, prompt: str) -> bool:
    """Whether a gateway has passed off its own complaint as the model's reply.

    The words of a complaint can also be those of an English sentence, so none counts that the prompt has.
    """
    text = text.strip().casefold()
    words = _COMPLAINT.findall(text) if len(text) <= MAX_MESSAGE and "\n" not in text else []
    return bool(words) and not any(word in prompt.casefold() for word in words)


def one_line(text: str) -> str:
    """A server's words, fit for a terminal."""
    text = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    return text if len(text) <= MAX_MESSAGE else text[:MAX_MESSAGE] + "…"


def _detail(body: object) -> str:
    """OpenAI writes `{"error": {"message"}}`, Cohere `{"message"}`, and FastAPI servers `{"detail"}`."""
    if isinstance(body, dict):
        parameter = f" ({body['param']})" if body.get("param") else ""
        return _detail(body.get("error") or body.get("message") or body.get("detail")) + parameter
    text = str(body or "")
    return "" if text.lstrip().startswith("<") else text


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, seconds in (
        ("retry-after-ms", lambda text: float(text) / 1000),
        ("retry-after", float),
        ("retry-after", lambda text: parsedate_to_datetime(text).timestamp() - time.time()),
    ):
        with suppress(KeyError, ValueError):
            if math.isfinite(wait := seconds(headers[name])):
                return max(wait, 0.0)
    return None
