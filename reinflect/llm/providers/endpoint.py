"""Decide where requests go and which key goes with them. Only the user's options decide either."""

import hashlib
import json
import os
import re
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from reinflect.errors import InputError
from reinflect.llm.model import Parameters, messages
from reinflect.llm.options import ModelOptions
from reinflect.llm.providers.plugin import plugins

NO_KEY = "no-key"
"""Sent to servers that need none: without some key, the SDKs would read the vendor's from the environment."""


@dataclass(frozen=True)
class Vendor:
    url: str
    url_variable: str
    key_variables: tuple[str, ...]
    limit_parameter: str
    temperature: float
    """That of Haley (2024)."""


VENDORS = {
    "openai": Vendor(
        "https://api.openai.com/v1", "OPENAI_BASE_URL", ("OPENAI_API_KEY",), "max_completion_tokens", 0.1
    ),
    "cohere": Vendor(
        "https://api.cohere.com", "CO_API_URL", ("CO_API_KEY", "COHERE_API_KEY"), "max_tokens", 0.3
    ),
}


class Endpoint:
    """One model on one server. It needs neither a key nor an SDK until it is opened."""

    def __init__(self, name: str, options: ModelOptions) -> None:
        self.name, self.options = name, options
        self.provider, _, self.model = name.partition("/")
        if not self.model or (self.provider not in VENDORS and self.provider not in plugins().names):
            raise InputError(f"{name} is not a model: write openai/MODEL or cohere/MODEL")
        if options.batch and self.provider != "openai":
            raise InputError(f"--batch works with openai/MODEL only, not with {name}")
        if self.provider not in VENDORS and (options.base_url or options.api_key_env):
            raise InputError(
                f"{self.provider} finds its own server and key; leave out --base-url and --api-key-env"
            )
        self.vendor = VENDORS.get(self.provider) or Vendor(self.provider, "", (), "max_tokens", 0.1)
        self.url = self.vendor.url if options.base_url is None else _checked(options.base_url)
        parts = urlsplit(self.url)
        self.server = parts._replace(netloc=parts.netloc.rpartition("@")[2].lower()).geturl()
        """The URL without a user or a password: the only form that is shown or stored."""

    def parameters(self, temperature: float, max_tokens: int) -> Parameters:
        return {
            "model": self.model,
            "temperature": float(temperature),
            self.vendor.limit_parameter: max_tokens,
        }

    def cache_key(self, prompt: str, parameters: Parameters) -> str:
        # Users' caches are found by this hash: a change to it needs a new cache format.
        deciding = json.dumps(
            [self.provider, self.server, messages(prompt), parameters, self.options.repeat], sort_keys=True
        )
        return hashlib.sha256(deciding.encode()).hexdigest()

    def checked_key(self) -> str:
        """The key to send, once it is clear where it will go."""
        elsewhere = os.environ.get(self.vendor.url_variable, "").strip().rstrip("/")
        if self.options.base_url is None and elsewhere not in ("", self.url):
            # To follow it would send the vendor's key there. To ignore it would send the vendor
            # sentences that were meant for another server.
            raise InputError(
                f"{self.vendor.url_variable} names another server: "
                f"pass that with --base-url, or unset it to use {self.server}"
            )
        return self._key()

    def without_secrets(self, text: str) -> str:
        """Servers and libraries quote what they were sent."""
        parts = urlsplit(self.url)
        login = parts.password or parts.username or ""
        for secret in filter(None, (self._key(), login, unquote(login))):
            text = text.replace(secret, "***")
        return re.sub(r"\b(Basic|Bearer) [\w+/=.-]{8,}", r"\1 ***", text)

    def _key(self) -> str:
        named = self.options.api_key_env
        if (self.options.base_url or not self.vendor.key_variables) and not named:
            return NO_KEY
        variables = (named,) if named else self.vendor.key_variables
        for variable in variables:
            if key := os.environ.get(variable, "").strip():
                if not re.fullmatch(r"[ -~]+", key):
                    raise InputError(f"{variable} holds a character that no key has; copy the key again")
                return key
        if not re.fullmatch(r"[A-Z][A-Z\d_]*", variables[0]):
            # This may be the key itself, so it is not repeated.
            raise InputError("no API key: --api-key-env takes the name of a variable that is set, not a key")
        raise InputError(f"no API key: set {variables[0]}, or point --base-url at a server that needs none")


def _checked(url: str) -> str:
    url = url.strip().rstrip("/")
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        sound = False
    # Both SDKs append their path to a query string. An @ in the path is a password that holds a slash.
    if not sound or re.search(r"[?#\s]", url) or not url.isprintable() or "@" in parts.path:
        raise InputError("--base-url must look like http://127.0.0.1:8000/v1, with no ? or # in it")
    return url
