import random

import pytest

from reinflect.llm.transport import pacing


def simulate(refusal, requests=300):
    """Minutes taken and requests refused, on a clock of our own. `refusal` gives None or `[Retry-After]`."""
    pacer, now, accepted, refused = pacing.Pacer(None), 0.0, [], 0
    while len(accepted) < requests:
        if delay := pacer.delay(now):
            now += delay + 1e-9
        elif answer := refusal(now, accepted):
            refused += 1
            pacer.limited(now, now + 0.001, *answer)
        else:
            accepted.append(now)
            pacer.accepted(now)
    return now / 60, refused


@pytest.mark.parametrize("says_when", [True, False])
@pytest.mark.parametrize("per_minute", [3, 20, 100])
def test_a_limited_key_is_used_at_nearly_its_limit(monkeypatch, per_minute, says_when):
    monkeypatch.undo()

    def refusal(now, accepted):
        if len(accepted) >= per_minute and (wait := accepted[-per_minute] + 60 - now) > 0:
            return [wait if says_when else None]

    minutes, refused = simulate(refusal, 15 * per_minute)
    assert minutes < 15 * 1.25 and refused < 15 * 8


def test_stray_rate_limits_do_not_stall_a_fast_key():
    rng = random.Random(0)
    minutes, refused = simulate(lambda now, accepted: rng.random() < 0.1 and [0.0], 1000)
    assert refused > 50 and minutes < 2
