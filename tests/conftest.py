import asyncio
import contextlib
import secrets
import threading

import httpx
import pytest
import structlog

from tests.support import postgres
from tests.support.openapi import checker
from tests.support.service import Service
from tests.support.stepping import Stepped, stepped_store
from tests.support.topologies import TOPOLOGIES
from tests.support.venue import Venue
from tests.support.waiting import until
from turnlog.gateway.app import Gateway
from turnlog.gateway.settings import GatewaySettings
from turnlog.launch.embedded import free_port
from turnlog.roles.effects import Effects
from turnlog.roles.projector import Projector
from turnlog.roles.worker import Worker


def pytest_addoption(parser):
    parser.addoption(
        "--topology", choices=TOPOLOGIES, default="redis", help="what the services run on"
    )
    parser.addoption(
        "--archive", choices=["sqlite", "postgresql"], default="sqlite", help="where history goes"
    )


@pytest.fixture(scope="session", autouse=True)
def shared_postgres(request):
    if request.config.option.archive == "sqlite":
        yield None
        return
    with postgres.Postgres() as running, pytest.MonkeyPatch.context() as patch:
        patch.setattr(postgres, "shared", running)
        patch.setenv("PGPASSWORD", running.password)  # For those who find the archive in Redis.
        yield running


@pytest.fixture(autouse=True)
def tidy_postgres(shared_postgres):
    with shared_postgres.tidying() if shared_postgres else contextlib.nullcontext():
        yield


@pytest.fixture(autouse=True)
def default_logging():
    """A command that is run in this process sets its level of logging."""
    structlog.reset_defaults()


@pytest.fixture(scope="session")
def server(request, tmp_path_factory):
    with TOPOLOGIES[request.config.option.topology](tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture
def bare(server, tmp_path):
    """An installation with no role running."""
    with Service(server.url, tmp_path) as service:
        yield service


@pytest.fixture
def service(bare):
    bare.run(Worker, Effects, Projector)
    return bare


@pytest.fixture
def stepped(server):
    """A worker, the effects role and a projector, on a clock that the test moves."""
    with stepped_store(server.url, f"turnlog:{secrets.token_hex(4)}", 1) as store:
        (roles := Stepped(store)).pass_time(200)
        yield roles


@pytest.fixture
def venue(server):
    """The same with a matchmaker."""
    with stepped_store(server.url, f"turnlog:{secrets.token_hex(4)}", 2) as store:
        yield Venue(store)


@pytest.fixture
def gateway(service, gateway_alone):
    """Starts a copy of the gateway with the given settings, and returns an HTTP client for it."""
    return gateway_alone


@pytest.fixture
def gateway_alone(bare, monkeypatch):
    """The same, with no role running."""
    monkeypatch.setattr("turnlog.gateway.app.tune_collector", lambda: None)

    def start(**settings):
        address, stop = f"127.0.0.1:{free_port()}", threading.Event()
        server = Gateway(bare.url, bare.namespace, GatewaySettings(http=address, **settings))
        thread = threading.Thread(target=asyncio.run, args=(server.run(stop),))
        thread.start()
        bare.exits.callback(thread.join)
        bare.exits.callback(stop.set)
        http = bare.exits.enter_context(
            httpx.Client(
                base_url=f"http://{address}",
                trust_env=False,
                timeout=60,
                event_hooks={"response": [checker(settings.get("require_sign_in", False))]},
            )
        )

        def listening():
            with contextlib.suppress(httpx.TransportError):
                return http.get("/")

        until(listening)
        return http

    return start
