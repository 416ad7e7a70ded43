"""Learn which parameters a model will not take, and how many tokens it needs to think."""

import logging
import re
import threading

from reinflect.llm.model import Parameters, Reply

LIMITS = ("max_completion_tokens", "max_tokens")

_UNSUPPORTED = re.compile(
    r"unsupported|not support|n't support|unrecogni[sz]ed|unknown|unexpected|deprecated"
    r"|not (permitted|allowed)|only the default|reasoning.effort",
    re.IGNORECASE,
)

log = logging.getLogger(__name__)


def token_limit(parameters: Parameters) -> int:
    return next(parameters[name] for name in LIMITS if name in parameters)


def is_unfinished(reply: Reply) -> bool:
    """Empty, or cut off before it used its tokens on text. A model that filled them is looping."""
    said = reply.said.strip()
    return not said or (reply.truncated and len(said.encode()) < token_limit(reply.sent))


class Adaptation:
    def __init__(self, name: str, can_stop_reasoning: bool) -> None:
        self._name = name
        self._can_stop_reasoning = can_stop_reasoning
        self._old_limit = self._no_reasoning = self._no_temperature = False
        self._min_tokens = 0
        self._lock = threading.RLock()

    def apply(self, asked: Parameters, min_tokens: int = 0) -> Parameters:
        """What to send for the parameters that were asked for."""
        with self._lock:
            sent = {name: value for name, value in asked.items() if name not in LIMITS}
            limit = "max_tokens" if self._old_limit or "max_tokens" in asked else "max_completion_tokens"
            sent[limit] = max(token_limit(asked), min_tokens, self._min_tokens)
            if self._no_temperature:
                del sent["temperature"]
            elif self._no_reasoning:
                sent["reasoning_effort"] = "none"
            return sent

    def learn(self, asked: Parameters, sent: Parameters, complaint: str) -> bool:
        """Adapt to a rejection. False if there is nothing else to try."""
        with self._lock:
            if self.apply(asked).keys() != sent.keys():
                return True  # Another request has learnt it already.
            named = [name for name in sent if re.search(name.replace("_", "."), complaint)]
            if not _UNSUPPORTED.search(complaint):
                return False  # A value out of range is the user's to change.
            if "max_completion_tokens" in named:
                self._old_limit, remedy = True, "rejects max_completion_tokens; sending max_tokens instead"
            elif "temperature" in named and self._can_stop_reasoning and not self._no_reasoning:
                self._no_reasoning, remedy = True, "rejects the temperature; asking it not to reason"
            elif "temperature" in named or "reasoning_effort" in named:
                self._no_temperature, remedy = True, "takes no temperature; using the model's own"
            else:
                return False
            log.warning("%s %s", self._name, remedy)
            return True

    def needs_tokens(self, limit: int) -> None:
        with self._lock:
            if limit > self._min_tokens:
                self._min_tokens = limit
                log.warning("%s spent its tokens before it answered; allowing it %d", self._name, limit)
