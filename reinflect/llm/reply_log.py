"""Write each prompt, raw reply and parsed answer as JSON Lines, and read the replies back."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from reinflect.errors import InputError
from reinflect.files import PathLike, is_among, write_all
from reinflect.llm.model import Reply

FORMAT = 1
FILE_NAME = "replies.jsonl"

Asked = tuple[str, int, str]
"""The model, the repeat and the prompt."""


@dataclass(frozen=True)
class Exchange:
    asked: Asked
    about: Mapping[str, object]
    reply: Reply
    answer: object


def log_beside(output: Path) -> Path:
    """For a command that writes one file rather than a folder."""
    return output.parent / f"{output.stem}.{FILE_NAME}"


class ReplyLog(list[Exchange]):
    """Every prompt of a run, with its reply and the answer that was read from it."""

    def __init__(self, replayed: PathLike | None = None) -> None:
        self._replayed = replayed

    def files(self, path: Path) -> dict[Path, str]:
        """An empty log is not written, and a replay of some rows does not replace the log of them all."""
        is_replayed = self._replayed and is_among(path, [self._replayed])
        return {path: "".join(map(_line, self))} if self and not is_replayed else {}

    def write(self, path: PathLike, overwrite: bool = False) -> None:
        write_all(self.files(Path(path)), overwrite)


def read_log(path: PathLike) -> dict[Asked, Reply]:
    try:
        lines = Path(path).read_bytes().splitlines()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    replies = {}
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            newer = row["format"] > FORMAT
            if not newer:
                tokens = row["input_tokens"], row["output_tokens"]
                reply = Reply.of(row["reply"], row["truncated"], tokens, row["sent"])
                replies[row["model"], row["repeat"], row["prompt"]] = reply
        except ValueError, LookupError, TypeError, AttributeError:
            raise InputError(f"{path}, line {number}: this is not a line of a reply log in UTF-8") from None
        if newer:
            raise InputError(f"{path}: this log is from a newer release of reinflect")
    return replies


def _line(exchange: Exchange) -> str:
    (model, repeat, prompt), reply = exchange.asked, exchange.reply
    record = {
        "format": FORMAT,
        "model": model,
        "repeat": repeat,
        **exchange.about,
        "prompt": prompt,
        "reply": reply.text,
        "answer": exchange.answer,
        "truncated": reply.truncated,
        "input_tokens": reply.input_tokens,
        "output_tokens": reply.output_tokens,
        "sent": reply.sent,
    }
    # JSON leaves these three unescaped, and many readers of lines would split at them.
    escapes = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
    return json.dumps(record, ensure_ascii=False, default=str).translate(escapes) + "\n"
