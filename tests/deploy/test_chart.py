"""The chart, against a real kube-apiserver on loopback."""

import os
import re
import subprocess
from contextlib import ExitStack

import pytest
import yaml

from conftest import CASES, PROGRAM, ROOT, import_key
from servers import Authority, eventually, running
from tools import background, free_port, run
from warpside import Client

CHART = ROOT / "deploy/chart"
EVERYTHING = [
    "--set",
    "autoscaling.enabled=true,monitoring.enabled=true,monitoring.labels.release=prometheus,secrets.keys=held",
]
VALUES = {"cpu": [], "gpu": ["-f", CHART / "values-gpu.yaml"]}
VALUES |= {f"{name} with everything": [*options, *EVERYTHING] for name, options in VALUES.items()}


def stand_in_for(kind):
    """A definition of one of the Prometheus operator's kinds that takes any content."""
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{kind.lower()}s.monitoring.coreos.com"},
        "spec": {
            "group": "monitoring.coreos.com",
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": f"{kind.lower()}s"},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        },
    }


@pytest.fixture(scope="module")
def kubectl(tmp_path_factory):
    """WARPSIDE_CRDS may name a folder with the operator's real definitions."""
    folder = tmp_path_factory.mktemp("cluster")
    own = Authority(folder, "cluster").for_server()
    etcd, peer, port = (free_port() for _ in range(3))
    (folder / "tokens").write_text("token,tester,1,system:masters\n")
    (folder / "config").touch()
    command = [
        "kubectl",
        f"--kubeconfig={folder}/config",
        f"--cache-dir={folder}",
        f"--server=https://127.0.0.1:{port}",
    ]
    command += [f"--certificate-authority={own.ca}", "--token=token"]
    with ExitStack() as stack:
        store = f"http://127.0.0.1:{etcd}"
        stack.enter_context(
            background(
                "etcd",
                f"--data-dir={folder}/etcd",
                f"--listen-client-urls={store}",
                f"--advertise-client-urls={store}",
                f"--listen-peer-urls=http://127.0.0.1:{peer}",
            )
        )
        stack.enter_context(
            background(
                "kube-apiserver",
                f"--etcd-servers={store}",
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                "--endpoint-reconciler-type=none",
                f"--secure-port={port}",
                f"--tls-cert-file={own.cert}",
                f"--tls-private-key-file={own.key}",
                f"--token-auth-file={folder}/tokens",
                f"--service-account-key-file={own.cert}",
                f"--service-account-signing-key-file={own.key}",
                "--service-account-issuer=https://localhost",
                "--service-cluster-ip-range=10.0.0.0/24",
            )
        )
        eventually(
            lambda: (
                subprocess.run([*command, "get", "namespace", "default"], capture_output=True).returncode == 0
            )
        )
        run(*command, "label", "namespace", "default", "pod-security.kubernetes.io/warn=restricted")
        stand_ins = yaml.dump_all(map(stand_in_for, ["ServiceMonitor", "PrometheusRule"]))
        run(*command, "create", "-f", os.environ.get("WARPSIDE_CRDS", "-"), input=stand_ins)
        run(*command, "wait", "--for=condition=established", "crd", "--all")
        yield command


def render(*options):
    return run("helm", "template", "mix", CHART, "--namespace", "default", *options)


@pytest.mark.parametrize("name", VALUES)
def test_lint_and_a_server_side_dry_run(kubectl, name):
    run("helm", "lint", "--strict", CHART, *VALUES[name])
    apply = [*kubectl, "apply", "--dry-run=server", "--validate=strict", "--warnings-as-errors", "-f", "-"]
    manifest = render(*VALUES[name])
    assert len(run(*apply, input=manifest).splitlines()) == (8 if "everything" in name else 4)
    assert ("nvidia.com/gpu" in manifest) == ("--require-gpu=true" in manifest) == ("gpu" in name)
    for good, bad in (("periodSeconds: 2", "periodSecond: 2"), ("runAsNonRoot: true", "runAsNonRoot: false")):
        with pytest.raises(subprocess.CalledProcessError):
            run(*apply, input=manifest.replace(good, bad))


def test_an_empty_list_of_clients_admits_nobody():
    manifest = render(
        "--set-json", "networkPolicy.clients=[]", "--show-only", "templates/network-policy.yaml"
    )
    assert [rule["ports"] for rule in yaml.safe_load(manifest)["spec"]["ingress"]] == [[{"port": "metrics"}]]


def test_the_server_runs_with_the_charts_arguments_and_answers_its_probes(tmp_path):
    options = [
        *EVERYTHING,
        "--set-json",
        'settings.max-queue=2000000,settings.params=["ctidh-511","csidh-512"]',
    ]
    (container,) = yaml.safe_load(render(*options, "--show-only", "templates/deployment.yaml"))["spec"][
        "template"
    ]["spec"]["containers"]
    authority = Authority(tmp_path, "ours")
    own = authority.for_server()
    for folder in ("tls", "keys"):
        (tmp_path / folder).mkdir()
    for name, path in (("tls.crt", own.cert), ("tls.key", own.key), ("ca.crt", own.ca)):
        (tmp_path / "tls" / name).symlink_to(path)
    import_key(tmp_path / "keys/main.key", CASES[0], "cn:client")
    (tmp_path / "keys/main.key").chmod(0o440)
    arguments = [
        re.sub(r"(\[::]|0\.0\.0\.0):\d+", "127.0.0.1:0", word).replace("/etc/warpside", str(tmp_path))
        for word in container["args"]
    ]
    with (
        running([PROGRAM, *arguments]) as server,
        Client(server.address, tls=authority.issue("client")) as client,
    ):
        assert client.held_key("main").public.hex() == CASES[0]["public"]
        for probe in ("startupProbe", "readinessProbe", "livenessProbe"):
            assert f"--health-listen=[::]:{container[probe]['grpc']['port']}" in container["args"]
            assert server.is_healthy(container[probe]["grpc"].get("service", ""))
