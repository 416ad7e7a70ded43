"""Learn which parameters a model will not take, and how many tokens it needs to think."""

import logging
import re
import threading
import zlib

from reinflect.llm.model import Parameters, Reply, Request
from reinflect.llm.providers.endpoint import Endpoint

LIMITS = ("max_completion_tokens", "max_tokens")
LOOPING = 0.3
"""Text that compresses to less than this share of its size is repeating itself. Prose keeps about half."""

_UNSUPPORTED = re.compile(
    r"unsupported|not support|n't support|unrecogni[sz]ed|unknown|unexpected|deprecated"
    r"|not (permitted|allowed)|only the default|reasoning.effort|\bboth\b|only one",
    re.IGNORECASE,
)

log = logging.getLogger(__name__)


def token_limit(parameters: Parameters) -> int:
    return next(parameters[name] for name in LIMITS if name in parameters)


def is_cut_early(reply: Reply) -> bool:
    """Cut off in its text, although that has fewer bytes than the reply was allowed tokens."""
    return reply.truncated and 0 < len(reply.said.strip().encode()) < token_limit(reply.sent)


def is_unfinished(reply: Reply, request: Request) -> bool:
    """Empty, cut early, or cut off before it answered. A model that loops has said all that it will."""
    said = reply.said.strip().encode()
    if not said or not reply.truncated:
        return not said
    loops = len(zlib.compress(said)) < LOOPING * len(said)
    return is_cut_early(reply) or not (loops or request.read(reply))


class Adaptation:
    def __init__(self, endpoint: Endpoint) -> None:
        self._name = endpoint.name
        self._can_stop_reasoning = endpoint.provider == "openai"
        # Ollama ignores max_completion_tokens without a word, so a server that may be Ollama gets both.
        may_be_ollama = endpoint.provider == "openai" and endpoint.url != endpoint.vendor.url
        self._limits = list(LIMITS) if may_be_ollama else [endpoint.vendor.limit_parameter]
        self._no_reasoning = self._no_temperature = False
        self._min_tokens = 0
        self._lock = threading.RLock()

    def apply(self, asked: Parameters, min_tokens: int = 0) -> Parameters:
        """What to send for the parameters that were asked for."""
        with self._lock:
            sent = {name: value for name, value in asked.items() if name not in LIMITS}
            sent |= dict.fromkeys(self._limits, max(token_limit(asked), min_tokens, self._min_tokens))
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
            # A complaint may go on to name the limit that would do.
            limit = re.search("|".join(LIMITS), complaint)
            if limit and limit[0] in self._limits and len(self._limits) > 1:
                self._limits.remove(limit[0])
                remedy = f"rejects {limit[0]}; sending only {self._limits[0]}"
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
