import _thread
import json
import signal
import threading
import time
from email.utils import formatdate
from pathlib import Path

import pytest

from reinflect import Settings, read_table
from reinflect.llm.errors import error_for
from reinflect.llm.providers.endpoint import Endpoint
from reinflect.llm.transport import sender
from reinflect.llm.transport.adaptation import Adaptation
from tests.llm.runs import FAULTS, ROWS, TIMEOUT, Faulty, model, predict, written
from tests.loopback import Cut, Raw, error, serve

BOTH_LIMITS = "max_completion_tokens max_tokens"


def logged():
    return [json.loads(line) for line in written("out.replies.jsonl").splitlines()]


def test_every_passing_fault_leaves_the_output_as_it_would_be(cli, provider):
    faulty = Faulty(FAULTS, share=0.04)
    with serve(model) as server:
        cli(*predict(server, "--cache", "clean", provider=provider, output="clean.tsv"))
        server.answer = faulty
        result = cli(*predict(server, "--timeout", TIMEOUT, provider=provider))
    assert set(faulty.struck) == set(FAULTS)
    assert result.code == 0 and written() == written("clean.tsv")


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (error(401, "Incorrect API key provided: sk-ab***yz"), "refused the API key"),
        (Raw(404), "no model called m"),
        (error(400, "invalid request: model 'm' not found"), "no model called m"),
        (error(429, "Check your plan", type="insufficient_quota"), "quota is spent"),
        (error(429, "This Trial key is limited to 1000 API calls / month."), "quota is spent"),
        (error(429, "You are past the per-month request limit for this model"), "quota is spent"),
        (error(429, "No credit", type="requests", code="credit_balance_exhausted"), "quota is spent"),
        (error(402, "Add a\npayment method\x1b[2J"), "Add a payment method"),
        (error(429, "Later", {"retry_after": "86400"}), "86,400 seconds"),
    ],
)
def test_a_fault_that_no_retry_mends_stops_the_run_with_one_line(cli, provider, response, cause):
    with serve(lambda request: response) as server:
        result = cli(*predict(server, "--concurrency", 2, provider=provider))
    assert result.code == 1 and result.err.count("\n") == 1 and cause in result.err
    assert "\x1b" not in result.err and "sk-ab" not in result.err
    assert len(server.requests) <= 2 and not Path("out.tsv").exists()


def test_a_server_that_is_not_there_is_one_line(cli, provider):
    with serve(model) as server:
        server.shutdown()
    result = cli(*predict(server, provider=provider))
    assert result.code == 1 and result.err.count("\n") == 1 and "could not be reached" in result.err


@pytest.mark.parametrize(
    "response",
    [
        error(500, "Oops"),
        error(400, "The prompt is too long"),
        error(429, "Request too large for m on tokens per min (TPM): Limit 30000, Requested 31000."),
        "Rate limit exceeded",
    ],
)
def test_unanswered_rows_are_counted_and_asked_again_by_the_next_run(cli, provider, response):
    def failing(request):
        first_two = list(dict.fromkeys(sent.prompt for sent in server.requests))[:2]
        return response if request.prompt in first_two else model(request)

    with serve(failing) as server:
        result = cli(*predict(server, "--limit", 12, provider=provider))
        assert (
            result.code == 1 and "2 of 12 rows are unanswered" in result.err and "unparsed" not in result.err
        )
        assert not list(Path().glob("out*"))
        server.answer, server.requests = model, []
        assert cli(*predict(server, "--limit", 12, provider=provider)).code == 0
    assert len(server.requests) == 2


def test_a_server_that_fails_everything_is_not_asked_about_every_row(cli):
    with serve(lambda request: error(500, "Oops")) as server:
        result = cli(*predict(server, "--concurrency", 2))
    assert result.code == 1 and f"{ROWS} of {ROWS} rows are unanswered" in result.err
    assert len({request.prompt for request in server.requests}) < ROWS / 4


def test_endless_rate_limits_end_the_run(cli, monkeypatch):
    monkeypatch.setattr(sender, "PATIENCE", 0.05)
    with serve(lambda request: error(429, "Slow down")) as server:
        result = cli(*predict(server))
    assert result.code == 1 and "has limited every request" in result.err


@pytest.mark.parametrize("status", [429, 503])
def test_no_retry_comes_before_retry_after(cli, provider, status):
    times = []

    def busy_once(request):
        times.append(time.monotonic())
        return error(status, "Busy", {"Retry_After": "0.2"}) if len(times) == 1 else model(request)

    with serve(busy_once) as server:
        assert cli(*predict(server, "--limit", 1, provider=provider)).code == 0
    assert times[1] - times[0] >= 0.2


def test_retry_after_is_read_in_each_of_its_forms():
    def wait(headers):
        return error_for(429, headers, None, "m").wait

    assert wait({"retry-after-ms": "1500", "retry-after": "2"}) == 1.5
    assert wait({"retry-after": formatdate(time.time() + 100, usegmt=True)}) == pytest.approx(100, abs=10)
    assert [wait({"retry-after": text}) for text in ("-1", "soon", "nan", "")] == [0, None, None, None]


def test_requests_per_minute_is_kept_to(cli):
    with serve(model) as server:
        start = time.monotonic()
        cli(*predict(server, "--limit", 6, "--requests-per-minute", 600))
    assert time.monotonic() - start >= 0.5


def rejecting(**unless):
    """A server that rejects each parameter, unless the request has the other one named with it."""

    def answer(request):
        for name, other in unless.items():
            if name in request.body and other not in request.body:
                return error(400, f"Unsupported parameter: '{name}'", param=name)
        return model(request)

    return answer


@pytest.mark.parametrize(
    ("provider", "unless", "sent"),
    [
        ("openai", {"temperature": "reasoning_effort"}, f"{BOTH_LIMITS} reasoning_effort temperature"),
        ("openai", {"temperature": None}, BOTH_LIMITS),
        ("openai", {"reasoning_effort": None, "temperature": None}, BOTH_LIMITS),
        ("openai", {"max_tokens": None}, "max_completion_tokens temperature"),
        ("openai", {"max_completion_tokens": None}, "max_tokens temperature"),
        ("cohere", {"temperature": None}, "max_tokens"),
    ],
)
def test_a_rejected_parameter_is_adapted_once_and_recorded(cli, provider, unless, sent):
    with serve(rejecting(**unless)) as server:
        result = cli(*predict(server, "--concurrency", 2, "--limit", 10, provider=provider))
        count = len(server.requests)
        cli(*predict(server, "--limit", 10, provider=provider))
    assert result.code == 0 and "warning" in result.err
    assert len(server.requests) == count <= 10 + 2 * 2
    assert {" ".join(sorted(row["sent"].keys() - {"model"})) for row in logged()} == {sent}


def test_a_temperature_out_of_range_is_not_silently_dropped(cli):
    with serve(lambda request: error(400, "Invalid 'temperature': above the maximum of 2")) as server:
        result = cli(*predict(server, "--temperature", 5))
    assert result.code == 1 and "above the maximum" in result.err
    assert all(request.body["temperature"] == 5 for request in server.requests)


def limit_of(request):
    return request.body.get("max_tokens") or request.body["max_completion_tokens"]


NO_ROOM = error(400, "Could not finish the message because max_tokens or model output limit was reached.")
THOUGHTS = {
    "hidden": Cut(None),
    "tagged": Cut("<think>Hmm"),
    "untagged": Cut("Okay, the user wants the past.\n¿Ella guardaba las semillas?\nWait, is that it?\n" * 9),
    "untagged, in Spanish": Cut(
        "Primero hay que mirar bien qué hacen los ejemplos con el verbo de cada una de estas oraciones.\n"
        "¿Ella guardaba las semillas?\nPero el cambio pide otro tiempo, y quizá también otra persona; "
        "conviene repasar la tabla fila por fila antes de decidir, porque hay verbos irregulares que"
    ),
    "no room": NO_ROOM,
}


@pytest.mark.parametrize("thought", THOUGHTS)
def test_a_model_that_thinks_its_tokens_away_is_given_more_once(cli, provider, thought):
    def thinking(request):
        return model(request) if limit_of(request) > 256 else THOUGHTS[thought]

    with serve(thinking) as server:
        result = cli(*predict(server, "--concurrency", 1, "--limit", 3, provider=provider))
    assert [limit_of(request) for request in server.requests] == [256, 1024, 1024, 1024]
    assert "allowing it 1024" in result.err
    assert read_table("out.tsv").column("Predicted Target") == list(map(model, server.requests[1:]))


@pytest.mark.parametrize("thought", THOUGHTS)
@pytest.mark.parametrize(
    ("options", "limits"), [([], [256, 1024, 4096, 16384]), (["--max-tokens", 99], [99])]
)
def test_thinking_that_never_ends_is_no_answer(cli, provider, thought, options, limits):
    with serve(lambda request: THOUGHTS[thought]) as server:
        result = cli(*predict(server, "--limit", 1, *options, provider=provider))
    assert sorted(set(map(limit_of, server.requests))) == limits
    assert "1 unparsed" in result.err and "--max-tokens" in result.err


def test_a_server_that_reads_only_max_tokens_sees_the_limit(cli):
    with serve(model) as server:
        cli(*predict(server, "--limit", 1))
    assert server.requests[0].body["max_tokens"] == server.requests[0].body["max_completion_tokens"] == 256


def test_openai_itself_gets_only_the_limit_that_all_its_models_take():
    endpoint = Endpoint("openai/m", Settings())
    assert Adaptation(endpoint).apply(asked := endpoint.parameters(0.1, 256)) == asked


@pytest.mark.parametrize(
    "complaint",
    [
        "Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens' instead.",
        "Setting 'max_tokens' and 'max_completion_tokens' at the same time is not supported.",
    ],
)
def test_the_limit_that_a_complaint_names_first_is_dropped(cli, complaint):
    with serve(lambda r: error(400, complaint) if "max_tokens" in r.body else model(r)) as server:
        assert cli(*predict(server, "--limit", 3, "--concurrency", 1)).code == 0
    assert len(server.requests) == 4


@pytest.mark.parametrize("batch", [False, True])
def test_ctrl_c_is_heard_where_it_does_not_end_a_wait(cli, batch):
    """`interrupt_main` only sets a flag, as Ctrl-C does on Windows."""
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job would ignore it.

    def busy(request):
        if batch and request.body:
            return model(request)
        threading.Timer(0.3, _thread.interrupt_main).start()
        return error(503, "Busy", {"retry_after": "60"})

    with serve(busy) as server:
        start = time.monotonic()
        assert cli(*predict(server, "--concurrency", 1, *["--batch"] * batch)).code == 130
    assert time.monotonic() - start < 50


@pytest.mark.parametrize("spoilt", ["empty", "truncated"])
def test_four_spoilt_replies_in_a_row_are_outlasted(cli, spoilt):
    with serve(lambda request: (FAULTS[spoilt] if len(server.requests) < 5 else model)(request)) as server:
        cli(*predict(server, "--limit", 1))
    assert read_table("out.tsv").column("Predicted Target") == [model(server.requests[0])]


def test_a_model_that_loops_is_not_given_more_tokens(cli):
    with serve(lambda request: Cut(f"{model(request)}\n" * 50)) as server:
        result = cli(*predict(server, "--limit", 2))
    assert len(server.requests) == 2 and "unparsed" not in result.err


@pytest.mark.parametrize("reply", [lambda request: "", lambda request: Cut(model(request)[:-4])])
def test_a_reply_that_is_never_whole_is_unparsed_and_not_bought_again(cli, reply):
    with serve(reply) as server:
        cli(*predict(server, "--limit", 1))
        server.requests.clear()
        result = cli(*predict(server, "--limit", 1))
    table = read_table("out.tsv")
    assert "1 unparsed" in result.err and not server.requests
    assert table.column("Predicted Target") == table.column("Source")


def test_a_sentence_at_the_length_limit_fits_in_the_first_reply(cli, provider):
    source = "ሰላም " * 249 + "ሰላም"
    Path("long.tsv").write_text(f"Source\tChange\n{source}\tTYPE:NEG\n")

    def one_token_a_byte(request):
        row = f"{source},TYPE:NEG,{source[4:]}"
        return row if len(row.encode()) <= limit_of(request) else Cut(row[: limit_of(request) // 3])

    with serve(one_token_a_byte) as server:
        cli(*predict(server, "--input", "long.tsv", provider=provider))
    assert read_table("out.tsv").column("Predicted Target") == [source[4:]] and len(server.requests) == 1


def test_half_a_surrogate_pair_in_a_reply_is_no_crash(cli, provider):
    with serve(lambda request: model(request) + "\n\ud83d\u2028") as server:
        assert cli(*predict(server, "--limit", 1, provider=provider)).code == 0
    assert len(Path("out.replies.jsonl").read_text().splitlines()) == 1
