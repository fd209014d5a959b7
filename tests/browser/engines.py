"""Debian's Firefox and WebKit, driven through WebDriver. Playwright drives only its own builds."""

import contextlib
import socket
import subprocess

from tests.support.servers import environment
from tests.support.waiting import until
from turnlog.launch import children
from turnlog.launch.embedded import free_port

QUIET_FIREFOX = {
    "app.update.disabledForTesting": True,
    "datareporting.policy.dataSubmissionEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "toolkit.telemetry.enabled": False,
    # Whatever else Firefox might call, it can find no host. The site is at a bare address.
    "network.dns.disabled": True,
    "network.trr.mode": 5,
}


@contextlib.contextmanager
def firefox(folder):
    from selenium.webdriver import FirefoxOptions

    options = FirefoxOptions()
    options.add_argument("-headless")
    for name, value in QUIET_FIREFOX.items():
        options.set_preference(name, value)
    with _session(["geckodriver", "--websocket-port=0"], options, folder) as driver:
        yield driver


@contextlib.contextmanager
def webkit(folder):
    """WebKit has no headless mode, so it gets a screen of its own. It calls nobody by itself."""
    from selenium.webdriver import WebKitGTKOptions

    xvfb = [
        "Xvfb",
        "-displayfd",
        "1",
        "-nolisten",
        "tcp",
        "-noreset",
        "-screen",
        "0",
        "1400x1000x24",
    ]
    with _running(xvfb, stdout=subprocess.PIPE) as screen, screen.stdout:
        variables = {
            "DISPLAY": f":{int(screen.stdout.readline())}",
            "GDK_BACKEND": "x11",
            "NO_AT_BRIDGE": "1",
            # With no graphics card, this is far quicker than an imitation of one.
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
        }
        with _session(["WebKitWebDriver"], WebKitGTKOptions(), folder, **variables) as driver:
            yield driver


@contextlib.contextmanager
def _running(command, **options):
    process = children.spawn(command, **options)
    try:
        yield process
    finally:
        children.stop([process])


@contextlib.contextmanager
def _session(command, options, folder, **variables):
    """We start the driver ourselves, because Selenium would go online for one that is missing."""
    from selenium.webdriver import Proxy, Remote
    from selenium.webdriver.remote.client_config import ClientConfig
    from selenium.webdriver.remote.remote_connection import RemoteConnection

    port, log = free_port(), folder / "driver.log"
    direct = ClientConfig(f"http://127.0.0.1:{port}", proxy=Proxy({"proxyType": "DIRECT"}))
    variables = environment(HOME=str(folder), TMPDIR=str(folder), **variables)
    with (
        log.open("wb") as said,
        _running([*command, f"--port={port}"], env=variables, stdout=said, stderr=said) as process,
    ):

        def listens():
            assert process.poll() is None, log.read_text()
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        until(listens)
        with Remote(RemoteConnection(client_config=direct), options=options) as driver:
            yield driver
