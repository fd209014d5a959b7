"""The gateway serves each game's table and rulebook, and nothing else of its folders."""

from http.client import HTTPConnection

from tests.domain.games.books import BOOKS
from tests.support.games import SHIPPED, Liars, install


def test_each_game_has_its_table_and_its_rulebook(gateway):
    http = gateway()
    for game in SHIPPED:
        assert http.get(f"/api/games/{game}").json()["rules"] == BOOKS[game]
        for file, kind in (("table.js", "javascript"), ("table.css", "css")):
            headers = http.get(f"/tables/{game}/{file}").raise_for_status().headers
            assert kind in headers["content-type"]
            assert "default-src 'none'" in headers["content-security-policy"]


def test_a_game_may_have_neither(gateway, monkeypatch):
    class Bare(Liars):
        """No rulebook lies beside this class."""

    install(monkeypatch, Bare())
    http = gateway()
    assert http.get("/api/games/liars").json()["rules"] is None
    assert http.get("/tables/liars/table.js").status_code == 404


def test_an_unknown_game_is_refused(gateway):
    refused = gateway().get("/api/games/tile")
    assert (refused.status_code, refused.json()["error"]["code"]) == (400, "unknown_game")


def test_no_path_leads_out_of_a_table(gateway):
    address = gateway().base_url

    def status(path):
        # httpx would resolve the dots before sending them.
        connection = HTTPConnection(address.host, address.port)
        try:
            connection.request("GET", f"/tables/{path}")
            return connection.getresponse().status
        finally:
            connection.close()

    assert status("tiles/table.js") == 200
    ways_out = ("../words.py", "%2e%2e/words.py", "..%2fwords.py", "styles/../../words.py", "")
    for path in (*(f"tiles/{each}" for each in ways_out), f"tiles/{__file__}", "../app.py"):
        assert status(path) == 404, path


def test_static_files_are_revalidated_and_answers_are_never_stored(gateway):
    http = gateway()
    for path in ("/", "/app.js", "/tables/tiles/table.css"):
        sent = http.get(path)
        assert sent.headers["cache-control"] == "no-cache"
        again = http.get(path, headers={"If-None-Match": f'"old", W/{sent.headers["etag"]}'})
        assert (again.status_code, again.content) == (304, b"")
        assert http.get(path, headers={"If-None-Match": '"old"'}).content == sent.content
    for path in ("/api/games", "/missing.js"):
        assert http.get(path).headers["cache-control"] == "no-store"
