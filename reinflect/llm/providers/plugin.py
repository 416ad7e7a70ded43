"""A provider that another package adds: one function, which finds its own server and key."""

from functools import cache
lazy from importlib.metadata import EntryPoints, entry_points

from reinflect.errors import InputError
from reinflect.llm.errors import FatalError, TransientError
from reinflect.llm.model import Parameters, Reply


@cache
def plugins() -> EntryPoints:
    return entry_points(group="reinflect.providers")


class PluginModel:
    def __init__(self, provider: str) -> None:
        try:
            self._reply = plugins()[provider].load()
        except Exception as error:
            raise InputError(f"the provider {provider} could not be loaded: {error!r}") from error

    def reply(self, prompt: str, parameters: Parameters) -> Reply:
        try:
            text = self._reply(prompt, **parameters)
        except (ConnectionError, TimeoutError) as error:
            raise TransientError("did not answer", repr(error)) from error
        except Exception as error:
            raise FatalError("failed", repr(error)) from error
        if not isinstance(text, str):
            raise FatalError(f"returned {type(text).__name__}, not a string")
        return Reply.of(text, False, (None, None), parameters)
