"""Which pages may call the gateway."""

import pytest
from websockets.exceptions import InvalidStatus

from tests.services.gateway.test_gateway import code, heard, line, seated
from tests.services.gateway.test_guests import new_guest, sign_in
from turnlog.errors import TurnlogError
from turnlog.gateway.admission.origins import Origins
from turnlog.gateway.denial import DeniedError
from turnlog.gateway.settings import GatewaySettings

APP = "capacitor://localhost"
ALLOWED = "access-control-allow-origin"


def check(host, origin):
    listed = f"https://Play.example:443/, {APP}, http://[::1]:5173"
    origins = Origins(GatewaySettings(allowed_hosts="games.example", allowed_origins=listed))
    return origins.check(host, origin, "/api/games")


@pytest.mark.parametrize(
    ("host", "origin"),
    [
        ("games.example:443", "https://games.example"),
        ("games.example", "https://games.example:443"),
        ("Games.example:80", "http://games.example"),
        ("[::1]:8390", "http://[::1]:8390"),
    ],
)
def test_a_site_is_its_own_origin_however_its_port_is_written(host, origin):
    assert check(host, origin) is None


@pytest.mark.parametrize("origin", ["https://play.example", APP, "http://[::1]:5173"])
def test_a_listed_origin_is_allowed(origin):
    assert check("games.example", origin) == origin


@pytest.mark.parametrize(
    "origin",
    [
        "http://games.example",
        "https://games.example:8443",
        "capacitor://games.example:443",
        "http://play.example",
        "https://play.example.other.example",
        "https://play.example@other.example",
        "null",
        "",
    ],
)
def test_any_other_origin_is_refused_with_both_values(origin):
    with pytest.raises(DeniedError) as refusal:
        check("games.example:443", origin)
    assert f"Origin {origin!r}" in str(refusal.value)
    assert "Host 'games.example:443'" in str(refusal.value)


@pytest.mark.parametrize("listed", ["*", "null", "a.example", "https://*.a", "https://a.example/b"])
def test_what_is_not_an_origin_is_refused_at_the_start(listed):
    with pytest.raises(TurnlogError, match="--allowed-origins takes origins"):
        Origins(GatewaySettings(allowed_origins=listed))


def test_a_listed_page_reads_answers_and_refusals_and_opens_the_socket(gateway):
    http, page = gateway(allowed_origins=APP), {"Origin": APP}
    asked = http.options("/api/me", headers=page | {"Access-Control-Request-Method": "GET"})
    assert (asked.status_code, asked.headers[ALLOWED]) == (204, APP)
    assert "authorization" in asked.headers["access-control-allow-headers"]
    for path, status in (("/client/turnlog.js", 200), ("/api/me", 401), ("/" + "x" * 300, 404)):
        answer = http.get(path, headers=page)
        assert (answer.status_code, answer.headers[ALLOWED]) == (status, APP)
        assert "access-control-allow-credentials" not in answer.headers
    own = http.get("/client/turnlog.js")
    assert (own.headers["vary"], ALLOWED in own.headers) == ("origin", False)
    path, _ = seated(http)
    with line(http, path, origin=APP) as socket:
        assert heard(socket, "update")["state"]["ok"]
    with pytest.raises(InvalidStatus, match="403"), line(http, None, origin="ionic://localhost"):
        pass


def test_a_listed_page_gains_nothing_by_the_guests_cookie(gateway):
    http = gateway(allowed_origins=APP)
    token = new_guest(http)["token"]
    cookie = {"Cookie": f"turnlog-guest-a={token}"}
    for path in ("/api/browser/guests", "/api//browser/guests/", "/api/%62rowser/guests"):
        assert token in http.get(path, headers=cookie).text
        assert code(http.get(path, headers=cookie | {"Origin": APP})) == (403, "forbidden")
    assert code(sign_in(http, token, Origin=APP)) == (403, "forbidden")
