"""The metrics, the alerts and the dashboard, against a real Prometheus."""

import http.client
import json
import re
from contextlib import suppress
from urllib.parse import urlencode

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


def test_each_alert_fires_on_its_fault(tmp_path):
    faults = {
        "WarpsideDown": ('warpside_ready{job="warpside"}', "0x30"),
        "WarpsideDeviceFailed": ('warpside_device_up{job="warpside"}', "0x30"),
        "WarpsideComputeFault": ('warpside_items_total{job="warpside",outcome="out_of_rounds"}', "0+1x30"),
        "WarpsideOverloaded": ('warpside_calls_total{job="warpside",outcome="overloaded"}', "0+1x30"),
        "WarpsideSlowQueue": ('warpside_batch_queue_seconds_bucket{job="warpside",le="+Inf"}', "0+1x30"),
        "WarpsideBadFile": ('warpside_bad_files{job="warpside"}', "1x30"),
        "WarpsideCertificateExpires": (
            'warpside_certificate_expiry_timestamp_seconds{job="warpside"}',
            "86400x30",
        ),
        "WarpsideKeyRefused": ('warpside_refusals_total{job="warpside",cause="key_refused"}', "0+1x30"),
    }
    (group,) = yaml.safe_load((FILES / "alerts.yaml").read_text())["groups"]
    assert [rule["alert"] for rule in group["rules"]] == list(faults)
    series = [*faults.values(), ('warpside_batch_queue_seconds_bucket{job="warpside",le="10"}', "0x30")]
    firing = {
        "expr": 'count(ALERTS{alertstate="firing"})',
        "eval_time": "25m",
        "exp_samples": [{"value": len(faults)}],
    }
    test = {
        "interval": "1m",
        "input_series": [{"series": s, "values": v} for s, v in series],
        "promql_expr_test": [firing],
    }
    (tmp_path / "test").write_text(yaml.dump({"rule_files": [str(FILES / "alerts.yaml")], "tests": [test]}))
    run("promtool", "check", "rules", FILES / "alerts.yaml")
    run("promtool", "test", "rules", tmp_path / "test")
