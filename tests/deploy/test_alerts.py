"""Every alert fires within the service's own limits, and none fires on a busy, healthy service."""

import json
import re
import subprocess

import httpx
import pytest
import yaml

from tests.support.games import ROOT
from tests.support.waiting import until
from turnlog.launch.embedded import free_port
from turnlog.protocol.messages import ALL_BACKLOG, backlog_limit
from turnlog.runtime.metrics import BUCKETS

pytestmark = pytest.mark.full

ALERTS = ROOT / "deploy/alerts.yaml"
MALFORMED = 'turnlog_commands_total{outcome="malformed"}'


def steady(value):
    return f"{value}x10"


def queue_waits(seconds):
    bounds = (*BUCKETS, float("inf"))
    name = 'turnlog_queue_wait_seconds_bucket{{le="{}"}}'
    return {name.format(each): f"0+{1000 * (seconds <= each)}x10" for each in bounds}


HEALTHY = queue_waits(0.05) | {
    "turnlog_backlog": steady(500),
    "turnlog_fullest_stream_ratio": steady(0.2),
    "turnlog_projection_lag": steady(500),
    "turnlog_webhooks_wait_seconds": steady(60),
    "turnlog_webhooks_unread": steady(500),
    "turnlog_overdue_timers": "0 0 0 0 0 0 0 0 3 0 0",
    "turnlog_archive_away": "0 0 0 0 0 0 0 0 1 0 0",
    "turnlog_unhealthy": "0 0 0 0 0 0 0 0 1 0 0",
    'turnlog_unowned_partitions{role="worker"}': "0 0 0 0 0 0 0 0 4 0 0",
    'turnlog_matches_set_aside{role="worker"}': steady(0),
    'turnlog_shed_total{code="rate_limited"}': "0+100x10",
    MALFORMED: "0+1x10",
}
FAULTS = [
    (None, {}),
    ("TurnlogUnwatched", {"turnlog_backlog": "0 stale"}),
    ("TurnlogPartitionsUnowned", {'turnlog_unowned_partitions{role="worker"}': steady(1)}),
    ("TurnlogUnhealthy", {"turnlog_unhealthy": steady(1)}),
    ("TurnlogArchiveAway", {"turnlog_archive_away": steady(1)}),
    ("TurnlogBacklog", {"turnlog_backlog": steady(ALL_BACKLOG // 2)}),
    ("TurnlogBacklog", {"turnlog_fullest_stream_ratio": steady(0.5)}),
    ("TurnlogTimersOverdue", {"turnlog_overdue_timers": steady(1)}),
    ("TurnlogProjectionLag", {"turnlog_projection_lag": steady(2000)}),
    ("TurnlogMatchesSetAside", {'turnlog_matches_set_aside{role="worker"}': steady(1)}),
    ("TurnlogWebhooksLate", {"turnlog_webhooks_wait_seconds": steady(700)}),
    ("TurnlogWebhooksLate", {"turnlog_webhooks_unread": steady(2000)}),
    ("TurnlogWebhooksGivenUp", {"turnlog_webhooks_given_up": steady(1)}),
    ("TurnlogBadCommands", {MALFORMED: "0 0 0 0 0 500x5"}),
    ("TurnlogSlowCommands", queue_waits(1.5)),
    ("TurnlogSheddingLoad", {'turnlog_shed_total{code="overloaded"}': "1+1x10"}),
]


def promtool(*arguments):
    done = subprocess.run(["promtool", *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(("alert", "series"), FAULTS)
def test_a_fault_fires_its_alert_and_no_other(tmp_path, alert, series):
    firing = [{"labels": f'{{alertname="{alert}"}}', "value": 1}] if alert else []
    asked = 'count by (alertname) (ALERTS{alertstate="firing"})'
    test = {
        "interval": "1m",
        "input_series": [{"series": k, "values": v} for k, v in (HEALTHY | series).items()],
        "promql_expr_test": [{"expr": asked, "eval_time": "8m", "exp_samples": firing}],
    }
    (tmp_path / "test.yaml").write_text(yaml.dump({"rule_files": [str(ALERTS)], "tests": [test]}))
    promtool("test", "rules", tmp_path / "test.yaml")


def test_every_alert_has_a_fault_that_fires_it():
    assert set(re.findall(r"alert: (\w+)", ALERTS.read_text())) <= {alert for alert, _ in FAULTS}


def test_the_alerts_and_the_dashboard_are_valid_and_name_only_metrics_that_exist(bare, tmp_path):
    panels = json.loads((ROOT / "deploy/dashboard.json").read_text())["panels"]
    rules = [{"record": "r", "expr": each["expr"]} for panel in panels for each in panel["targets"]]
    (tmp_path / "panels.yaml").write_text(yaml.dump({"groups": [{"name": "g", "rules": rules}]}))
    files = (ALERTS, tmp_path / "panels.yaml")
    promtool("check", "rules", "--lint=none", *files)
    address = f"127.0.0.1:{free_port()}"
    bare.spawn("projector", "--metrics", address)
    for _ in range(backlog_limit(len(bare.partitions)) // 2):
        bare.post(b"waiting")
    until(lambda: all(bare.owners("projector")))
    served = httpx.get(f"http://{address}/metrics", trust_env=False).text
    found = (re.findall(r"turnlog_\w+", file.read_text()) for file in files)
    named = {name.removesuffix("_bucket") for names in found for name in names}
    assert {name for name in named if f"# TYPE {name} " not in served} == {"turnlog_backlog_total"}
    assert "\nturnlog_fullest_stream_ratio 0.5\n" in served
    assert f"\n{MALFORMED} 0.0\n" in served
