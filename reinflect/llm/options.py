"""The options of every command that calls a model."""

import math
from argparse import SUPPRESS
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

from reinflect.errors import InputError
from reinflect.options import option


@dataclass(frozen=True, kw_only=True)
class ModelOptions:
    base_url: Optional[str] = option("another server that speaks the vendor's protocol", None, metavar="URL")
    api_key_env: Optional[str] = option("the environment variable that holds the key", None, metavar="NAME")
    temperature: Optional[float] = option("default: that of the method's paper", None, metavar="T")
    max_tokens: Optional[int] = option(
        "the longest reply (default: what the method needs, and more if the model thinks)", None, metavar="N"
    )
    fallback: bool = option(
        "finish even if the server rejects rows; a row with no answer gets the learner's, marked as such "
        "(in puzzle and parse it counts as wrong)",
        False,
    )
    concurrency: int = option("requests in flight at once (default: 8)", 8, metavar="N")
    requests_per_minute: Optional[float] = option(
        "never go faster (default: adapt to the server)", None, metavar="N"
    )
    timeout: float = option("how long to wait for one reply (default: 300)", 300.0, metavar="SECONDS")
    cache: Optional[Path] = option("the reply cache (default: in your cache folder)", None, metavar="FILE")
    replay: Optional[Path] = option("take replies from a run's log, and call no model", None, metavar="FILE")
    batch: bool = option("use OpenAI's Batch API: half the price, and up to a day's wait", False)
    limit: Optional[int] = option("answer only the first N rows of each file", None, metavar="N")
    dry_run: bool = option("count the requests and tokens; send and write nothing", False)
    repeat: int = option(SUPPRESS, 0)
    """Which of several like runs this is. Each repeat gets replies of its own."""

    def __post_init__(self) -> None:
        for name in ("max_tokens", "concurrency", "requests_per_minute", "timeout", "limit"):
            if (value := getattr(self, name)) is not None and not 0 < value < math.inf:
                raise InputError(f"--{name.replace('_', '-')} must be a number above 0")
        if self.temperature is not None and not 0 <= self.temperature < math.inf:
            raise InputError("--temperature must be a number from 0 up")
