"""A page can ask whether its socket is still alive."""

import json

from tests.services.gateway.test_gateway import line, seated
from tests.services.gateway.test_players import guest


def test_a_ping_is_answered_on_a_matchs_socket_and_on_a_players(gateway):
    http = gateway()
    path, _ = seated(http)
    token = guest(http, "Ann").json()["token"]
    greetings = [
        {"type": "follow", "match": path.rpartition("/")[2]},
        {
            "type": "follow_me",
            "token": token,
        },
    ]
    for greeting in greetings:
        with line(http, None) as socket:
            socket.send(json.dumps(greeting))
            assert json.loads(socket.recv())["type"] == "update"
            for _ in range(2):
                socket.send('{"type": "ping"}')
                assert json.loads(socket.recv()) == {"type": "pong"}
