"""The metrics, the alerts and the dashboard, against a real Prometheus."""

import http.client
import json
import re
from contextlib import suppress
from urllib.parse import urlencode

import pytest
import yaml

from conftest import ROOT, serving, warpside
from servers import eventually, flags
from tools import background, free_port, run

FILES = ROOT / "deploy/chart/files"


def test_every_query_has_data_and_every_alert_its_metrics(authority, tmp_path):
    port = free_port()

    def ask(path, **parameters):
        with suppress(ConnectionError, json.JSONDecodeError):
            connection = http.client.HTTPConnection("127.0.0.1", port)
            connection.request("GET", f"/api/v1/{path}?{urlencode(parameters)}")
            return json.load(connection.getresponse())["data"]

    def has_data(query):
        return any(
            series["value"][1] != "NaN" for series in (ask("query", query=query) or {"result": []})["result"]
        )

    with serving(*flags(authority.for_server())) as server:
        target = {
            "targets": [server.events("metrics")[0]["address"]],
            "labels": {"namespace": "n", "pod": "p"},
        }
        config = {
            "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
            "rule_files": [str(FILES / "alerts.yaml")],
            "scrape_configs": [{"job_name": "warpside", "static_configs": [target]}],
        }
        (tmp_path / "config").write_text(yaml.dump(config))
        with background(
            "prometheus",
            f"--config.file={tmp_path}/config",
            f"--storage.tsdb.path={tmp_path}/data",
            f"--web.listen-address=127.0.0.1:{port}",
        ):
            eventually(lambda: has_data("warpside_ready"))
            (rule,) = yaml.safe_load((ROOT / "deploy/prometheus-adapter.yaml").read_text())["rules"]["custom"]
            scaling = (
                rule["metricsQuery"].replace("<<.GroupBy>>", "pod").replace("<<.LabelMatchers>>", 'pod="p"')
            )
            assert has_data(f"({scaling}) == 0"), "an idle replica must report too"
            warpside(
                "load",
                "--server",
                server.address,
                *flags(authority.issue("load")),
                "--params",
                "ctidh-511",
                "--seconds",
                6,
            )
            assert has_data(f"({scaling}) > 0")

            panels = json.loads((FILES / "dashboard.json").read_text())["panels"]
            queries = [
                target["expr"].replace("$job", "warpside").replace("$__rate_interval", "1m")
                for panel in panels
                for target in panel["targets"]
            ]
            assert len(queries) > 10
            assert [query for query in queries if not has_data(query)] == []
            assert not has_data("warpside_no_such_metric")

            (group,) = ask("rules")["groups"]
            assert {(rule["health"], rule["state"]) for rule in group["rules"]} == {("ok", "inactive")}
            for selector in re.findall(r"warpside_\w+\{.*?}", (FILES / "alerts.yaml").read_text()):
                assert has_data(selector), selector
        run("promtool", "check", "metrics", input=server.metrics_text())


FAULTS = {
    "WarpsideDown": ("warpside_ready", "", "0x30"),
    "WarpsideDeviceFailed": ("warpside_device_up", "", "0x30"),
    "WarpsideComputeFault": ("warpside_items_total", 'outcome="out_of_rounds"', "0+1x30"),
    "WarpsideOverloaded": ("warpside_calls_total", 'outcome="overloaded"', "0+1x30"),
    "WarpsideSlowQueue": ("warpside_batch_queue_seconds_bucket", 'le="+Inf"', "0+1x30"),
    "WarpsideBadFile": ("warpside_bad_files", "", "1x30"),
    "WarpsideCertificateExpires": ("warpside_certificate_expiry_timestamp_seconds", "", "86400x30"),
    "WarpsideKeyRefused": ("warpside_refusals_total", 'cause="key_refused"', "0+1x30"),
}
ALL_FAULTS = [*FAULTS.values(), ("warpside_batch_queue_seconds_bucket", 'le="10"', "0x30")]


def rules_of_the_chart(folder):
    options = ["--namespace", "mix", "--set", "monitoring.enabled=true"]
    objects = yaml.safe_load_all(run("helm", "template", "warpside", FILES.parent, *options))
    (rules,) = (entry["spec"] for entry in objects if entry["kind"] == "PrometheusRule")
    (folder / "rules").write_text(yaml.dump(rules))
    return folder / "rules"


def assert_firing(rules, series, alerts, folder):
    """At 25 minutes, these alerts fire once each, with the namespace, and no other does."""
    firing = {
        "expr": 'count by (alertname, namespace) (ALERTS{alertstate="firing"})',
        "eval_time": "25m",
        "exp_samples": [{"labels": f'{{alertname="{name}",namespace="mix"}}', "value": 1} for name in alerts],
    }
    inputs = [
        {"series": f'{name}{{job="warpside",namespace="mix",{labels}}}', "values": values}
        for name, labels, values in series
    ]
    test = {"interval": "1m", "input_series": inputs, "promql_expr_test": [firing]}
    (folder / "test").write_text(yaml.dump({"rule_files": [str(rules)], "tests": [test]}))
    run("promtool", "test", "rules", folder / "test")


def test_each_alert_fires_on_its_fault_and_keeps_the_namespace(tmp_path):
    (group,) = yaml.safe_load((FILES / "alerts.yaml").read_text())["groups"]
    assert [rule["alert"] for rule in group["rules"]] == list(FAULTS)
    for rules in (FILES / "alerts.yaml", rules_of_the_chart(tmp_path)):
        run("promtool", "check", "rules", rules)
        assert_firing(rules, ALL_FAULTS, FAULTS, tmp_path)


@pytest.mark.parametrize(
    ("replicas", "alerts"),
    [
        ([], ["WarpsideDown"]),
        (["0x30", "0x30"], ["WarpsideDown"]),
        (["0x30", "1x30"], []),
        # Its two minutes must not start again when an unready replica vanishes.
        (["1x20 0x2 stale"], ["WarpsideDown"]),
    ],
)
def test_the_service_is_down_when_no_replica_is_ready_or_none_reports(tmp_path, replicas, alerts):
    series = [("warpside_ready", f'pod="{i}"', values) for i, values in enumerate(replicas)]
    assert_firing(rules_of_the_chart(tmp_path), series, alerts, tmp_path)
