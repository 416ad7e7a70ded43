"""The real server, without a browser."""

import io
import re
import signal
import socket
from pathlib import Path

import httpx
import openpyxl
import pytest

import reinflect.studio
from reinflect import read_table
from reinflect.studio.spanish import spanish
from reinflect.teaching.project.store import Project
from tests.studio.running import studio

QUESTIONS = "Source\tChange\tTranslation\nna kelo\tNEG\tI sing\nna suno\tNEG\t\n"


@pytest.fixture
def server():
    with studio() as server:
        yield server


@pytest.fixture
def client(server):
    with httpx.Client(follow_redirects=True, trust_env=False, timeout=60) as client:
        client.base_url = client.get(server.address).url.join(".")
        yield client


def drop(client, content, name="rows.tsv", **data):
    return client.post("add-files", files={"file": (name, content)}, data=data)


def exported(client):
    Path("all.tsv").write_bytes(client.get("export/rows.tsv").content)
    return [(row["Target"], row["Speaker"]) for row in read_table("all.tsv").records()]


def test_nothing_is_served_without_the_token_or_to_another_host_or_origin(server, client):
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=[\w-]{40,}", server.address)
    port = client.base_url.port
    for path in (
        "/",
        "/static/studio.js",
        "/font.css",
        "/missing",
        "start",
        "export/rows.tsv",
        "start?token=é",
    ):
        assert httpx.get(client.base_url.join(path), trust_env=False).status_code == 403
    for headers in (
        {"Host": f"example.test:{port}"},
        {"Origin": "http://example.test"},
        {"Origin": f"http://127.0.0.1:{port + 1}"},
        {"Origin": "null"},
    ):
        assert client.post("add-sample", headers=headers).status_code == 403
        assert client.get(server.address, headers=headers).status_code == 403
    assert "Use the sample" in client.get("start").text


def test_only_the_folders_projects_are_served(client):
    Path("notes.txt").write_text("private")
    assert client.get(client.base_url.join("../notes.txt/start")).status_code == 404
    made = client.post(client.base_url.join("/projects"), data={"title": "../Bribri 2"})
    assert (
        made.headers["Location"] == "/projects/Bribri-2.reinflect/start"
        and Path("Bribri-2.reinflect").exists()
    )
    assert "Bribri-2" in client.get("start").text


def test_a_saved_system_is_not_listed_as_a_project(client):
    reinflect.train([("na palo", "NEG", "ma na palo")], "edit-trees").save("system.reinflect")
    Path("folder.reinflect").mkdir()
    Project(Path("other.reinflect")).close()
    assert re.findall(r'href="/projects/(.*?)/start"', client.get("start").text) == ["other.reinflect"]
    assert client.get(client.base_url.join("../system.reinflect/start")).status_code == 404


def test_a_busy_project_or_port_and_a_file_of_another_kind_are_refused(server, cli):
    Path("rows.tsv").write_text(QUESTIONS)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for arguments, cause in [
            ([], "open in another studio"),
            (["rows.tsv"], "not a project"),
            (["missing/p.reinflect"], "cannot be opened"),
            (["p.reinflect", "--port", taken.getsockname()[1]], "cannot be used"),
        ]:
            result = cli("studio", *arguments, "--no-browser")
            assert result.code == 2 and cause in result.err


def test_ctrl_c_stops_it(server, client):
    server.send_signal(signal.SIGINT)
    assert server.wait(30) == 130


def test_an_upload_past_the_limit_is_refused_before_it_is_sent(client):
    with socket.create_connection(("127.0.0.1", client.base_url.port)) as connection:
        connection.sendall(b"POST /projects HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 101000000\r\n\r\n")
        assert b" 413 " in connection.recv(100)


def test_a_remark_is_an_answer_only_if_the_speaker_insists(client):
    drop(client, QUESTIONS)
    remark = {"question": 1, "target": "no se dice", "typed": 1, "speaker": "A"}
    assert client.post("answer", data=remark).status_code == 400
    assert client.post("answer", data=remark | {"again": 1, "speaker": " "}).status_code == 400
    assert client.post("answer", data=remark | {"again": 1, "question": 9}).status_code == 404
    assert exported(client)[0] == ("", "")
    assert client.post("answer", data=remark | {"again": 1}).status_code == 204
    assert exported(client)[0] == ("no se dice", "A")


def test_a_sheet_goes_out_and_comes_back_and_the_commands_read_the_export(client, cli):
    drop(client, QUESTIONS)
    client.post("name-tags", data={"tag": "NEG", "en": "say no", "old-en": "", "es": "", "old-es": ""})
    book = openpyxl.load_workbook(io.BytesIO(client.get("sheet").content))
    assert [cell.value for cell in book.active[2]][1:4] == ["na kelo", "I sing", "say no"]
    book.active["E2"], book.active["E3"] = "ma na kelo", 0
    book.save("filled.xlsx")
    assert drop(client, Path("filled.xlsx").read_bytes(), "filled.xlsx", filled_by="B").status_code == 204
    assert exported(client) == [("ma na kelo", "B"), ("0", "B")]
    Path("tags.csv").write_bytes(client.get("export/tags.csv").content)
    assert cli("exercises", "--input", "all.tsv", "--tag-names", "tags.csv", "--output", "e.html").code == 0
    assert "say no" in Path("e.html").read_text() and "suno" not in Path("e.html").read_text()
    result = cli(
        "predict", "--train", "all.tsv", "--input", "all.tsv", "--output", "p.tsv", "--system", "edit-trees"
    )
    assert result.code == 0, result.err


def test_findings_and_the_readers_messages_are_in_spanish(client):
    client.headers["Accept-Language"] = "es-MX,es;q=0.9"
    assert drop(client, "Source,Change\na,\nb,X\n", "a.csv").text == "a.csv, línea 2: falta el cambio"
    assert drop(client, "Verb,Present\npalo,na palo\n", "a.csv").text.startswith("Si es un léxico")
    assert drop(client, "Regla\nn m\n", "a.csv").text.startswith("a.csv, línea 2: no se entiende «n m»")
    assert "son ejemplos" in drop(client, QUESTIONS, as_grammar=1).text
    rows = "a'a|TYPE:NEG|b'b\na'a|TYPE:NEG|c'c\nd’d|TPYE:NEG|e?e\nTYPE:NEG|X|f\n"
    drop(client, f"Source|Change|Target\n{rows}".replace("|", "\t"))
    found = set(re.findall(r'class="finding">(\w+ \w+|\S+ parece)', client.get("examples").text))
    assert found == {
        "resultados distintos",
        "TPYE:NEG parece",
        "apóstrofos mezclados",
        "puede que",
        "las oraciones",
    }


def test_every_phrase_has_its_spanish_with_the_same_gaps():
    files = [
        path for path in Path(reinflect.studio.__file__).parent.rglob("*") if path.suffix in (".html", ".py")
    ]
    used = {
        m[2]
        for path in files
        for m in re.finditer(r"""\b(?:_|phrase)\((["'])(.+?)\1[,)]""", path.read_text())
    }
    assert len(used) > 100 and not used - spanish().keys()
    assert all(english.count("{}") == other.count("{}") for english, other in spanish().items())
