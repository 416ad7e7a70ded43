import base64
from dataclasses import replace
from pathlib import Path

import pytest

from reinflect.llm.providers import endpoint
from tests.llm.runs import DEV, TRAIN, model, predict
from tests.loopback import Raw, error, serve


@pytest.fixture
def vendor(monkeypatch, provider):
    """A loopback server in the vendor's place, and a command that names no server."""
    with serve(model) as server:
        monkeypatch.setitem(endpoint.VENDORS, provider, replace(endpoint.VENDORS[provider], url=server.url))
        for name in ("OPENAI_API_KEY", "COHERE_API_KEY"):
            monkeypatch.setenv(name, " vendors-key\n")
        server.command = "predict", "--train", TRAIN, "--input", DEV, "--output", "out.tsv", "--limit", 1
        server.command += "--system", f"{provider}/m"
        yield server


def test_the_vendor_gets_its_key(cli, vendor):
    assert cli(*vendor.command).code == 0
    assert vendor.requests[0].headers["authorization"] == "Bearer vendors-key"


def test_a_server_named_only_in_the_environment_gets_nothing_and_nor_does_the_vendor(
    cli, monkeypatch, vendor
):
    with serve(model) as other:
        monkeypatch.setenv("OPENAI_BASE_URL", other.url)
        monkeypatch.setenv("CO_API_URL", other.url)
        result = cli(*vendor.command)
    assert result.code == 2 and "--base-url" in result.err and not other.requests + vendor.requests


@pytest.mark.parametrize("url", ["", "{host}", "{url}?key=hush", "http://me:12/hush@{host}", "http://[hush"])
def test_a_malformed_url_is_refused_without_being_shown(cli, vendor, url):
    result = cli(*vendor.command, "--base-url", url.format(url=vendor.url, host=vendor.url[7:]))
    assert result.code == 2 and "hush" not in result.err and not vendor.requests


def test_another_server_gets_nothing_from_the_environment(cli, monkeypatch, provider):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "hush")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway-Key: hush\nauthorization: Bearer hush")
    with serve(model) as server:
        cli(*predict(server, "--limit", 1, provider=provider))
    assert "hush" not in str(server.requests[0].headers)


def test_a_redirect_is_not_followed(cli, provider):
    with serve(model) as other, serve(lambda r: Raw(307, headers={"Location": other.url + r.path})) as server:
        result = cli(*predict(server, provider=provider))
    assert result.code == 1 and "redirect" in result.err and not other.requests


def test_a_local_server_is_not_reached_through_a_proxy(cli, monkeypatch, provider):
    with serve(model) as proxy, serve(model) as server:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.url)
        cli(*predict(server, "--limit", 1, provider=provider))
    assert server.requests and not proxy.requests


@pytest.mark.parametrize("login", ["", "me:hush-word@"])
@pytest.mark.parametrize("status", [400, 401, 403, 404, 500])
def test_no_secret_is_shown_or_stored(cli, monkeypatch, provider, login, status):
    monkeypatch.setenv("MINE", "hush-key")

    def quoting(request):
        return (
            model(request) if len(server.requests) == 1 else error(status, request.headers["authorization"])
        )

    with serve(quoting) as server:
        options = "--api-key-env", "MINE", "--base-url", server.url.replace("//", f"//{login}")
        results = [cli(*predict(server, *options, "--limit", rows, provider=provider)) for rows in (1, 2)]
    assert [result.code for result in results] == [0, 1]
    kept = str(results).encode() + b"".join(path.read_bytes() for path in Path().rglob("*.*"))
    assert b"hush" not in kept and base64.b64encode(b"me:hush-word") not in kept


@pytest.mark.parametrize(("variable", "value"), [("sk-hush", ""), ("MINE", "hush\nkey"), ("MINE", "“hush”")])
def test_a_key_that_was_pasted_wrongly_is_not_shown(cli, monkeypatch, variable, value):
    monkeypatch.setenv("MINE", value)
    with serve(model) as server:
        result = cli(*predict(server, "--api-key-env", variable))
    assert result.code == 2 and "hush" not in result.err
