from pathlib import Path

from tests.loopback import Raw, serve


def test_fetch_downloads_the_pinned_files_once(cli, official):
    with serve(lambda request: Raw(200, (official / Path(request.path).name).read_bytes())) as server:
        assert cli("fetch", "--server", server.url).code == 0
        assert cli("fetch", "--server", server.url).code == 0
    assert len(server.requests) == 12
    assert all("/1d9ded6b6540c2094c9238ef63d9dd45ec7cda14/" in request.path for request in server.requests)
    for path in official.iterdir():
        assert Path("data/americasnlp/2025", path.name).read_bytes() == path.read_bytes()


def test_a_download_with_the_wrong_checksum_is_not_saved(cli):
    with serve(lambda request: Raw(200, b"something else")) as server:
        result = cli("fetch", "--year", 2024, "--server", server.url)
    assert result.code == 1 and "checksum" in result.err
    assert not list(Path().rglob("*.tsv"))


def test_with_no_network_fetch_names_the_other_sources(cli):
    with serve(str) as server:
        pass
    result = cli("fetch", "--server", server.url)
    assert result.code == 1 and "--data" in result.err and "--sample" in result.err
