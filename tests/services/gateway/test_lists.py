"""Lists and their parameters, and what they and a refused log may tell of a private match."""

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.services.gateway.test_gateway import bearer, code, create, seated
from tests.services.gateway.test_rematches import finished
from tests.support.openapi import document

RESIGN = {"type": "Resign"}


def pages(http, **query):
    yield (page := http.get("/api/matches", params=query).json())
    while page["next"]:
        yield (page := http.get("/api/matches", params=query | {"cursor": page["next"]}).json())


def listed(http, **query):
    return [[each["match"] for each in page["matches"]] for page in pages(http, **query)]


def test_matches_are_listed_by_label_a_few_at_a_time_and_running_ones_first(service, gateway):
    http = gateway()
    for match, stage in [("a", "x=1"), ("b", "final"), ("c", "x=1")]:
        service.client.create(match, "tiles", labels={"cup": "spring", "stage": stage})
    service.client.create("d", "tiles")
    service.client.send("c", RESIGN, seat=0).unwrap()
    service.projected()
    assert listed(http, label="cup=spring", limit=2) == [["c", "b"], ["a"]]
    assert listed(http, label=["cup=spring", "stage=x=1"]) == [["c", "a"]]
    assert listed(http, running_first=True, limit=2) == [["d", "b"], ["a", "c"]]
    for wrong in ("label=cup", "label=cup=a&label=cup=b", "limit=0", "limit=501"):
        refused = http.get(f"/api/matches?{wrong}")
        assert code(refused) == (400, "malformed")
        assert wrong[:5] in refused.json()["error"]["message"]


def test_every_route_refuses_an_unknown_parameter_by_name_and_takes_its_own(gateway):
    http = gateway(requests_per_second=10_000)
    for path, operations in document()["paths"].items():
        for method, operation in operations.items():
            own = [p["name"] for p in operation.get("parameters", ()) if p["in"] == "query"]
            query = dict.fromkeys([*own, "bearer"], "")
            refused = http.request(method, path.format_map(_AnyName()), params=query)
            assert code(refused) == (400, "malformed"), path
            assert "Unknown query parameter 'bearer'" in refused.text
    address = f"ws://{http.base_url.netloc.decode()}/api/socket?token=t"
    with pytest.raises(InvalidStatus, match="400"), connect(address, proxy=None):
        pass


class _AnyName(dict):
    def __missing__(self, key):
        return "tiles"


def test_the_apps_pages_and_files_take_any_parameter(gateway):
    http = gateway()
    for path in ("/", "/app.js", "/healthz"):
        assert http.get(path, params={"utm_source": "mail"}).status_code == 200


def test_no_page_or_cursor_of_a_strangers_list_names_a_private_match(service, gateway, monkeypatch):
    monkeypatch.setattr("turnlog.roles.projector.listings.MAX_SCANNED", 1)
    http, seats = gateway(requests_per_second=10_000), [{"player": "ann"}, {}]
    for number in range(6):
        labels = {"ab"[number % 2]: "1"}
        for kind in ("public", "secret"):
            match, terms = f"{kind}-{number}", {"labels": labels, "private": kind == "secret"}
            service.client.create(match, "tiles", seats, **terms)
            if number % 2:
                service.client.send(match, RESIGN, seat=0).unwrap()
    service.projected()
    for query in [{}, {"running_first": True}, {"player": "ann"}, {"label": ["a=1", "b=1"]}]:
        seen = str(list(pages(http, limit=1, **query)))
        assert ("public" in seen, "secret" in seen) == (True, False), query


def test_a_private_matchs_log_is_refused_alike_whether_open_running_or_ended(gateway):
    http = gateway()
    opened = "/api/matches/" + create(http, private=True).json()["match"]
    (running, _), (ended, tokens) = seated(http, private=True), finished(http, private=True)
    for route in ("/log", ""):
        answers = [http.get(path + route) for path in (opened, running, ended)]
        [(status, _)] = {(each.status_code, each.text) for each in answers}
        assert status == 403
    assert http.get(f"{ended}/log", headers=bearer(tokens[0])).status_code == 200


def test_a_ladder_counts_a_private_match_and_names_neither_it_nor_the_opponent(service, gateway):
    http = gateway()
    service.client.create("secret", "tiles", [{"player": "ann"}, {"player": "bob"}], private=True)
    service.client.send("secret", RESIGN, seat=1).unwrap()
    service.projected()
    for query in ({"player": "ann"}, {"limit": 1}):
        ladder = http.get("/api/ratings", params=query)
        assert [(r["player"], r["matches"]) for r in ladder.json()["ratings"]] == [("ann", 1)]
        assert not any(word in ladder.text for word in ("secret", "bob"))
