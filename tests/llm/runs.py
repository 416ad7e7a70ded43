"""A model whose answer depends on its whole prompt, the ways in which it fails, and commands to run on it."""

import random
import threading
import time
import zlib
from collections import Counter
from pathlib import Path

from reinflect import SAMPLE
from tests.loopback import Cut, Raw, error

TRAIN, DEV = SAMPLE / "spanish-train.tsv", SAMPLE / "spanish-dev.tsv"
ROWS = 60
TIMEOUT = 0.5


def model(request):
    source = request.prompt.splitlines()[-1].partition(",")[0]
    return f"n{zlib.crc32(request.prompt.encode()) % 1000} {source}"


def predict(server, *options, provider="openai", output="out.tsv"):
    system = "--system", f"{provider}/m", "--base-url", server.url
    return [*map(str, ("predict", "--train", TRAIN, "--input", DEV, "--output", output, *system, *options))]


def written(path="out.tsv"):
    return Path(path).read_bytes()


FAULTS = {
    "rate limit": lambda request: error(429, "Slow down", {"retry_after": "0"}),
    "server error": lambda request: error(503, "Overloaded"),
    "time-out": lambda request: time.sleep(TIMEOUT * 1.5) or "too late",
    "dropped before the reply": lambda request: Raw(200, cut_at=0),
    "dropped in the reply": lambda request: Raw(200, b'{"id": "1"}', cut_at=5),
    "empty": lambda request: "",
    "null content": lambda request: None,
    "truncated": lambda request: Cut(model(request)[:-4]),
    "an error as the reply": lambda request: "Rate limit exceeded",
    "half a JSON body": lambda request: Raw(200, b'{"id": "1", "cho'),
    "JSON with no reply": lambda request: Raw(200, b'{"choices": null, "usage": null}'),
    "HTML": lambda request: Raw(200, b"<html>Log in to use the Wi-Fi</html>", {"Content-Type": "text/html"}),
}


class Faulty:
    """Each of `faults` strikes a `share` of the requests. Which ones does not depend on their order."""

    def __init__(self, faults, share):
        self.struck = Counter()
        self._faults, self._share = list(faults), share
        self._tries, self._lock = Counter(), threading.Lock()

    def __call__(self, request):
        with self._lock:
            self._tries[request.prompt] += 1
            index = int(
                random.Random(f"{self._tries[request.prompt]}{request.prompt}").random() / self._share
            )
            self.struck.update(self._faults[index : index + 1])
        return FAULTS[self._faults[index]](request) if index < len(self._faults) else model(request)
