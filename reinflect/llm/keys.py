"""Find the key to send. A vendor's key goes to another server only when the user names it."""

import os

from reinflect.errors import InputError
from reinflect.llm.model import ModelOptions

NO_KEY = "no-key"
"""Sent to servers that need none: without some key, the SDKs would read the vendor's from the environment."""


def api_key(options: ModelOptions, *vendor_variables: str) -> str:
    if options.base_url and not options.api_key_env:
        return NO_KEY
    variables = (options.api_key_env,) if options.api_key_env else vendor_variables
    for variable in variables:
        if key := os.environ.get(variable, "").strip():
            return key
    raise InputError(f"no API key: set {variables[0]}, or point --base-url at a server that needs none")
