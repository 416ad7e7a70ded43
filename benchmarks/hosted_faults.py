"""Kill, interrupt and fail hosted runs of the test sets, and compare each with a clean run.

Takes about ten minutes. Name `kills`, `interrupts`, `faults` or `trial_key` to run only those.
"""

import random
import signal
import subprocess
import sys
import tempfile
import threading
import time
from functools import partial
from pathlib import Path

from benchmarks import seconds
from benchmarks.hosted import CONCURRENCY, PROVIDERS, copy_test_sets, run, submit_command
from tests.llm.runs import FAULTS, TIMEOUT, Faulty, model
from tests.loopback import error, serve

KILLS = 20
TRIAL_CALLS_A_MINUTE = 20


def outputs(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.tsv")}


def verdict(data, name, clean="clean"):
    same = outputs(data / name) == outputs(data / clean) != {}
    return "the same output" if same else "A DIFFERENT OUTPUT"


def stop_at_random(server, command, stop, chance):
    """The seconds that the run took to end. About one run in five is stopped while it starts."""
    goal = len(server.requests) + chance.randint(1, 70)
    deadline = time.monotonic() + (chance.uniform(0.3, 1.5) if chance.random() < 0.2 else 60)
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while len(server.requests) < goal and time.monotonic() < deadline:
            time.sleep(0.001)
        time.sleep(chance.uniform(0, 0.03))
        if process.poll() is not None:
            sys.exit("The run ended before it could be stopped.")
        process.send_signal(stop)
        return seconds(process.wait)


def kills(server, data, command):
    server.answer = lambda request: time.sleep(random.uniform(0.05, 0.3)) or model(request)
    chance, seen, most = random.Random(0), set(), 0
    for number in range(KILLS + 1):
        if number < KILLS:
            stop_at_random(server, command("killed"), signal.SIGKILL, chance)
            time.sleep(0.1)
        else:
            run(command("killed"))
        prompts = [request.prompt for request in server.requests]
        most = max(most, len(prompts) - len(set(prompts) - seen))
        seen.update(prompts)
        server.requests.clear()
    run(command("killed"))
    yield f"{KILLS} kills: {verdict(data, 'killed')}; at most {most} repeated, with {CONCURRENCY} in flight"
    yield f"the finished run again: {len(server.requests)} requests"


def interrupts(server, data, command):
    server.answer = lambda request: time.sleep(3) or model(request)
    chance = random.Random(0)
    worst = max(stop_at_random(server, command("stopped"), signal.SIGINT, chance) for _ in range(5))
    yield f"Ctrl-C: the slowest of five stops took {worst:.2f} s"


def faults(server, data, command):
    cases = [(name, Faulty([name], 0.1)) for name in FAULTS] + [("all at once", Faulty(FAULTS, 0.02))]
    for name, server.answer in cases:
        taken = seconds(partial(run, command(name, "--timeout", TIMEOUT)))
        yield f"{name}, {server.answer.struck.total()} times: {verdict(data, name)} in {taken:.0f} s"


def trial_key(server, data, command):
    accepted, lock = [], threading.Lock()

    def limited(request):
        with lock:
            if sum(at > time.monotonic() - 60 for at in accepted) >= TRIAL_CALLS_A_MINUTE:
                return error(429, "This Trial key is limited to 20 API calls / minute.")
            accepted.append(time.monotonic())
        return model(request)

    run(command("short", "--limit", 12))
    server.answer, server.requests = limited, []
    taken = seconds(partial(run, command("trial", "--limit", 12, "--concurrency", 8)))
    counts = f"{len(accepted)} requests and {len(server.requests) - len(accepted)} refused"
    yield f"20 calls a minute: {verdict(data, 'trial', 'short')}; {counts} in {taken:.0f} s"


def main() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job would pass on ignoring it.
    checks = {check.__name__: check for check in (kills, interrupts, faults, trial_key)}
    for provider in PROVIDERS:
        with tempfile.TemporaryDirectory() as folder, serve(model) as server:
            copy_test_sets(data := Path(folder))
            command = partial(submit_command, data, provider, server.url)
            run(command("clean"))
            for name in sys.argv[1:] or checks:
                server.answer, server.requests = model, []
                for line in checks[name](server, data, command):
                    print(f"{provider}: {line}", flush=True)


if __name__ == "__main__":
    main()
