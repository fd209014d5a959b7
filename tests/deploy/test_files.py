"""The deployment files, checked with their own validators and run outside a container."""

import contextlib
import shutil
import subprocess
import tomllib

import httpx
import pytest
import yaml

from tests.support.compose import REPLICATED, SENTINELS, services_of
from tests.support.games import ROOT
from tests.support.postgres import Postgres
from tests.support.servers import Process
from tests.support.service import Service
from tests.support.waiting import until
from turnlog.launch.embedded import free_port
from turnlog.protocol.messages import ALL_BACKLOG

pytestmark = pytest.mark.full

DEPLOY = ROOT / "deploy"


def output(*command):
    done = subprocess.run(
        command,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def kubernetes(kind=None):
    objects = yaml.safe_load_all(output("kubectl", "kustomize", DEPLOY / "kubernetes"))
    return [each for each in objects if kind in (None, each["kind"])]


def pods():
    return [each["spec"]["template"]["spec"] for each in kubernetes("Deployment")]


def test_the_kubernetes_manifests_fit_their_schemas_and_every_role_has_probes_and_limits():
    import kubernetes_validate

    for each in kubernetes():
        kubernetes_validate.validate(each, kubernetes_validate.latest_version(), strict=True)
    assert len(pods()) == 7
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    for pod in pods():
        [container] = pod["containers"]
        assert {"args", "resources"} <= container.keys()
        assert container["image"] == f"turnlog:{version}"
        assert container["livenessProbe"]["httpGet"]["path"] == "/live"
        assert container["startupProbe"]["httpGet"]["path"] == "/live"
        secrets = {each["name"] for each in container["env"]}
        assert ("TURNLOG_ARCHIVE" in secrets) == (container["args"] != ["gateway"])
        assert "volumes" not in pod
    job = yaml.safe_load((DEPLOY / "kubernetes/upgrade.yaml").read_text())
    kubernetes_validate.validate(job, kubernetes_validate.latest_version(), strict=True)
    assert job["spec"]["template"]["spec"]["containers"][0]["image"] == f"turnlog:{version}"


def test_a_gateway_answers_its_probes_by_the_pods_address(bare):
    [container] = (c for pod in pods() for c in pod["containers"] if c["args"] == ["gateway"])
    ports = {each["name"]: free_port() for each in container["ports"]}
    flags = [word for name, port in ports.items() for word in (f"--{name}", f"127.0.0.1:{port}")]
    process = bare.spawn("gateway", *flags)
    until(lambda: "started" in process.said())
    for kind in ("startupProbe", "livenessProbe", "readinessProbe"):
        probe = container[kind]["httpGet"]
        url = f"http://127.0.0.1:{ports[probe['port']]}{probe['path']}"
        assert httpx.get(url, headers={"host": "10.244.1.7"}, trust_env=False).status_code == 200


@pytest.mark.parametrize("files", ["compose", "kubernetes"])
def test_players_behind_a_proxy_count_by_their_own_addresses(gateway, files):
    if files == "compose":
        variables = services_of(["compose.yaml"])["gateway"]["environment"]
    else:
        variables = kubernetes("ConfigMap")[0]["data"]
    # Our own connection stands for the proxy's.
    proxies = variables["TURNLOG_TRUSTED_PROXIES"] + ",127.0.0.1"
    hosts, hops = variables["TURNLOG_ALLOWED_HOSTS"], int(variables["TURNLOG_PROXY_HOPS"])
    http = gateway(
        trusted_proxies=proxies, proxy_hops=hops, allowed_hosts=hosts, guests_per_address=1
    )

    def become_a_guest(*forwarded):
        headers = [("host", hosts), *(("x-forwarded-for", each) for each in forwarded)]
        return http.post("/api/guests", json={"name": "Guest"}, headers=headers).status_code

    for player in ("203.0.113.1", "192.168.1.7", "10.83.90.200"):
        assert become_a_guest(player) == 201
        assert become_a_guest(f"203.0.113.8, {player}") == 429
        assert become_a_guest("203.0.113.9", player) == 429


def test_only_a_proxy_can_reach_the_gateway():
    gateway = services_of(["compose.yaml"], SUBNET="10.20.30")["gateway"]
    assert gateway["environment"]["TURNLOG_TRUSTED_PROXIES"] == "10.20.30.0/24"
    assert [each["host_ip"] for each in gateway["ports"]] == ["127.0.0.1"]
    [policy], [service] = kubernetes("NetworkPolicy"), kubernetes("Service")
    assert policy["spec"]["podSelector"]["matchLabels"] == service["spec"]["selector"]
    open_to_all = [rule["ports"] for rule in policy["spec"]["ingress"] if "from" not in rule]
    assert open_to_all == [[{"port": "metrics"}]]


@pytest.mark.parametrize(("key", "role"), [("SEAL", "worker"), ("SIGNING", "gateway")])
def test_a_private_key_is_given_to_the_one_role_that_needs_it(key, role):
    variable = f"TURNLOG_{key}_KEY"
    for files in (["compose.yaml"], REPLICATED):
        assert [n for n, s in services_of(files).items() if variable in s["environment"]] == [role]
    containers = [each for pod in pods() for each in pod["containers"]]
    assert [c["args"] for c in containers if any(e["name"] == variable for e in c["env"])] == [
        [role]
    ]


def test_the_autoscaler_reaches_its_most_workers_before_senders_hold_back():
    [scaler] = (each["spec"] for each in kubernetes("HorizontalPodAutoscaler"))
    for_each_worker = int(scaler["metrics"][0]["external"]["target"]["averageValue"])
    assert for_each_worker * scaler["maxReplicas"] < ALL_BACKLOG / 2


def test_in_the_replicated_set_up_every_role_goes_through_the_sentinels_by_address():
    services = services_of(REPLICATED)
    fixed = [services[name]["networks"]["default"]["ipv4_address"] for name in SENTINELS]
    roles = [each["environment"] for each in services.values() if each["image"] == "turnlog"]
    assert all(f"@{','.join(fixed)}/main" in each["TURNLOG_REDIS"] for each in roles)
    assert services["worker"]["environment"]["TURNLOG_REPLICAS"] == "1"


def test_one_service_builds_the_image_and_none_pulls_it():
    roles = [each for each in services_of(REPLICATED).values() if each["image"] == "turnlog"]
    assert sum("build" in each for each in roles) == 1
    assert {each["pull_policy"] for each in roles} == {"never"}


def test_the_images_steps_install_what_every_compose_role_runs(server, tmp_path):
    build = (DEPLOY / "Dockerfile").read_text().split("\nFROM ")[1]
    moved = build.replace("/source", f"{tmp_path}/source").replace("/opt", f"{tmp_path}/opt")
    (tmp_path / "source").mkdir()
    for step, *words in (line.split() for line in moved.splitlines()[1:] if line):
        if step == "RUN":
            output("sh", "-c", " ".join(words))
        for name in words[:-1] if step == "COPY" else ():
            (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, words[-1])
    roles = {n: s for n, s in services_of(["compose.yaml"]).items() if s["image"] == "turnlog"}
    with (
        Postgres() as postgres,
        Service(server.url, tmp_path, archive=postgres.database()) as bare,
        contextlib.ExitStack() as running,
    ):
        for name, role in roles.items():
            address = f"127.0.0.1:{free_port()}"
            local = role["environment"] | {
                "TURNLOG_REDIS": bare.url,
                "TURNLOG_METRICS": address,
                "TURNLOG_NAMESPACE": bare.namespace,
                "TURNLOG_ARCHIVE": bare.settings.archive,
                "TURNLOG_HTTP": f"127.0.0.1:{free_port()}",
            }
            command = [tmp_path / "opt/turnlog/bin/turnlog"]
            process = running.enter_context(
                Process(tmp_path / name, *role["command"], command=command, **local)
            )
            until(lambda process=process: "started" in process.said())
            output(
                *(
                    word.replace("127.0.0.1:9390", address)
                    for word in role["healthcheck"]["test"][1:]
                )
            )
        bare.client.create("m", "tiles", [{"bot": "random"}] * 2)
        until(lambda: bare.client.observe("m").result)
