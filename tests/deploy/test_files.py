"""The deployment files, checked with their own validators and run outside a container."""

import contextlib
import json
import os
import re
import shutil
import subprocess

import httpx
import pytest
import yaml

from tests.support.games import ROOT
from tests.support.servers import VARIABLES, Process
from tests.support.waiting import until
from turnlog.runtime.embedded import free_port

pytestmark = pytest.mark.full

DEPLOY = ROOT / "deploy"
PASSWORDS = dict.fromkeys((*VARIABLES.values(), "SENTINEL_PASSWORD"), "x")


def output(*command, **options):
    done = subprocess.run(
        command, capture_output=True, text=True, env=os.environ | PASSWORDS, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_kubernetes_manifests_fit_their_schemas_and_every_role_has_probes_and_limits():
    import kubernetes_validate

    objects = list(yaml.safe_load_all(output("kubectl", "kustomize", DEPLOY / "kubernetes")))
    for each in objects:
        kubernetes_validate.validate(each, kubernetes_validate.latest_version(), strict=True)
    pods = [each["spec"]["template"]["spec"] for each in objects if each["kind"] == "Deployment"]
    assert len(pods) == 7
    for pod in pods:
        [container] = pod["containers"]
        assert {"image", "args", "livenessProbe", "resources"} <= container.keys()


def test_the_alerts_and_the_dashboard_are_valid_and_name_only_metrics_that_exist(bare, tmp_path):
    panels = json.loads((DEPLOY / "dashboard.json").read_text())["panels"]
    rules = [{"record": "r", "expr": each["expr"]} for panel in panels for each in panel["targets"]]
    (tmp_path / "panels.yaml").write_text(yaml.dump({"groups": [{"name": "g", "rules": rules}]}))
    files = (DEPLOY / "alerts.yaml", tmp_path / "panels.yaml")
    assert output("promtool", "check", "rules", "--lint=none", *files).count("SUCCESS") == 2
    address = f"127.0.0.1:{free_port()}"
    bare.spawn("projector", "--metrics", address)
    until(lambda: all(bare.owners("projector")))
    served = httpx.get(f"http://{address}/metrics", trust_env=False).text
    found = (re.findall(r"turnlog_\w+", file.read_text()) for file in files)
    named = {name.removesuffix("_bucket") for names in found for name in names}
    assert {name for name in named if f"# TYPE {name} " not in served} == {"turnlog_backlog_total"}


def test_in_the_replicated_set_up_every_role_goes_through_the_sentinels():
    files = ("-f", DEPLOY / "compose.yaml", "-f", DEPLOY / "compose.replicated.yaml")
    services = json.loads(output("docker-compose", *files, "config", "--format", "json"))[
        "services"
    ]
    roles = [each["environment"] for each in services.values() if each["image"] == "turnlog"]
    assert {each["TURNLOG_REDIS"].partition(":")[0] for each in roles} == {"redis+sentinel"}
    assert services["worker"]["environment"]["TURNLOG_REPLICAS"] == "1"


def test_the_images_steps_install_what_every_compose_role_runs(bare, tmp_path):
    build = (DEPLOY / "Dockerfile").read_text().split("\nFROM ")[1]
    moved = build.replace("/source", f"{tmp_path}/source").replace("/opt", f"{tmp_path}/opt")
    (tmp_path / "source").mkdir()
    for step, *words in (line.split() for line in moved.splitlines()[1:] if line):
        if step == "RUN":
            output("sh", "-c", " ".join(words))
        for name in words[:-1] if step == "COPY" else ():
            (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, words[-1])
    config = output("docker-compose", "-f", DEPLOY / "compose.yaml", "config", "--format", "json")
    roles = {name: each for name, each in json.loads(config)["services"].items() if name != "redis"}
    with contextlib.ExitStack() as running:
        for name, role in roles.items():
            address = f"127.0.0.1:{free_port()}"
            local = {
                "TURNLOG_REDIS": bare.url,
                "TURNLOG_METRICS": address,
                "TURNLOG_NAMESPACE": bare.namespace,
                "TURNLOG_ARCHIVE": str(tmp_path / "archive"),
                "TURNLOG_HTTP": f"127.0.0.1:{free_port()}",
            }
            assert role["environment"].keys() <= local.keys()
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
