"""The OpenAPI document. The `gateway` fixture also holds every test's answers against it."""

import re
import subprocess
import sys

import httpx
import jsonschema
import pytest

from tests.support.openapi import check_against_document, document
from tests.support.servers import environment

OPERATIONS = {
    (method, path): operation
    for path, methods in document()["paths"].items()
    for method, operation in methods.items()
}
THOROUGH = ["--phases=coverage,fuzzing", "--max-examples=15"]
CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
    "ignored_auth",
]
"""Those of the answers. The gateway is laxer than its schemas: it takes 0 for false."""


def test_no_two_types_share_a_name_which_would_put_their_modules_in_the_document():
    assert [name for name in document()["components"]["schemas"] if not name.isalnum()] == []


def test_the_gateway_serves_the_document(gateway):
    assert gateway().get("/api/schema/openapi.json").json() == document()


def test_every_route_that_reads_a_token_says_which():
    def reads_a_token(operation):
        return any(each["name"] == "Authorization" for each in operation.get("parameters", ()))

    declaring = [route for route, each in OPERATIONS.items() if "security" in each]
    assert [route for route, each in OPERATIONS.items() if reads_a_token(each)] == declaring


def test_a_route_that_needs_a_token_refuses_a_request_without_one(gateway):
    http = gateway(backend_key="k" * 32)
    needing = [route for route, each in OPERATIONS.items() if {} not in each.get("security", [{}])]
    assert ("post", "/api/matches/{match}/commands") in needing
    for method, path in needing:
        answer = http.request(method, path.format(match="m", tournament="t"), json={"command": {}})
        assert answer.status_code == 401, path


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (400, {"status_code": 400, "detail": "the framework's own"}),
        (418, {"ok": False, "error": {"code": "malformed", "message": "an undeclared status"}}),
        (429, {"ok": False, "error": {"code": "rate_limited", "message": "no Retry-After"}}),
        (200, {"matches": "a wrong type", "next": None}),
    ],
)
def test_an_answer_that_is_not_as_described_is_noticed(status, body):
    answer = httpx.Response(status, json=body, request=httpx.Request("GET", "/api/matches"))
    with pytest.raises((AssertionError, jsonschema.ValidationError)):
        check_against_document(answer)


def schemathesis(http, folder, *flags, settings=""):
    (folder / "schemathesis.toml").write_text(settings)
    address = str(http.base_url.join("/api/schema/openapi.json"))
    command = ["-m", "schemathesis.cli", "run", address, "--seed=1", f"--checks={','.join(CHECKS)}"]
    done = subprocess.run(
        [sys.executable, *command, *flags],
        cwd=folder,
        env=environment(no_proxy="*"),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r"Tested: [1-9]", done.stdout), done.stdout


@pytest.mark.full
def test_schemathesis_as_anyone(gateway, tmp_path):
    http = gateway(requests_per_second=100_000)
    schemathesis(http, tmp_path, *THOROUGH, "--exclude-path=/api/replays")
    # Each replay starts a process.
    schemathesis(
        http, tmp_path, "--phases=fuzzing", "--max-examples=3", "--include-path=/api/replays"
    )


@pytest.mark.full
def test_schemathesis_as_a_seat_of_a_real_match(gateway, tmp_path):
    http = gateway(requests_per_second=100_000)
    created = http.post("/api/matches", json={"game": "tiles", "seats": [{}, {"bot": "random"}]})
    match, [invitation, _] = created.json()["match"], created.json()["invitations"]
    seat = http.post(f"/api/matches/{match}/join", json={"invitation": invitation}).json()
    flags = ["--include-path-regex={match}", f"--header=Authorization: Bearer {seat['token']}"]
    settings = f'[parameters]\n"path.match" = "{match}"\n'
    schemathesis(http, tmp_path, *THOROUGH, *flags, settings=settings)
