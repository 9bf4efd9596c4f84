"""The chart, against a real kube-apiserver on loopback."""

import os
import re
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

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
    "--set",
    "env.GRPC_VERBOSITY=NONE,env.NODE.valueFrom.fieldRef.fieldPath=spec.nodeName",
    "--set",
    "setFiles.configMap=sets,setFiles.keys={mine.json}",
]
MINE = '{"primes": [3, 5, 7, 11, 13, 17], "bounds": 1}'
VALUES = {"cpu": [], "gpu": ["-f", CHART / "values-gpu.yaml"]}
VALUES |= {
    f"{name} with everything": [*VALUES[name], *EVERYTHING, "--set", f"clientCa.{kind}=clients"]
    for name, kind in (("cpu", "secret"), ("gpu", "configMap"))
}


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


def deployment(*options):
    return yaml.safe_load(render(*options, "--show-only", "templates/deployment.yaml"))["spec"]


def environment(*options):
    (container,) = deployment(*options)["template"]["spec"]["containers"]
    variables = {entry.pop("name"): entry for entry in container["env"]}
    assert len(variables) == len(container["env"])
    return variables


def mount(pod, objects, root):
    """Lays out the pod's volumes as the kubelet would. `objects` has the files of each kind and name."""
    volumes = {volume.pop("name"): volume for volume in pod["volumes"]}
    for place in pod["containers"][0]["volumeMounts"]:
        assert "subPath" not in place, "such a mount is never updated"
        ((kind, source),) = volumes[place["name"]].items()
        files = objects[kind, source["secretName" if kind == "secret" else "name"]]
        folder = Path(place["mountPath"].replace("/etc/warpside", str(root)))
        folder.mkdir(parents=True)
        for item in source.get("items", [{"key": name, "path": name} for name in files]):
            shutil.copy(files[item["key"]], folder / item["path"])
            (folder / item["path"]).chmod(source.get("defaultMode", 0o644))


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


def test_a_rollout_needs_no_spare_gpu():
    assert deployment(*VALUES["gpu"])["strategy"]["rollingUpdate"] == {"maxSurge": 0, "maxUnavailable": 1}
    assert "strategy" not in deployment()


def test_environment_variables_add_to_those_of_the_gpu_values(tmp_path):
    own = {"WARPSIDE_THREADS": 3, "WARPSIDE_MAX_QUEUE": 2000000, "EMPTY": "", "TEXT": 'a: "b", c'}
    reference = {"valueFrom": {"fieldRef": {"fieldPath": "spec.nodeName"}}}
    (tmp_path / "values").write_text(yaml.dump({"env": own | {"NODE": reference}}))
    expected = {name: {"value": str(value)} for name, value in own.items()}
    expected |= {"NODE": reference, "LD_LIBRARY_PATH": {"value": "/usr/local/nvidia/lib64"}}
    assert environment(*VALUES["gpu"], "-f", tmp_path / "values") == expected
    assert list(environment(*VALUES["gpu"], "--set", "env.LD_LIBRARY_PATH=null")) == ["WARPSIDE_THREADS"]


def test_the_clients_authority_has_one_source():
    with pytest.raises(subprocess.CalledProcessError):
        render("--set", "clientCa.secret=a,clientCa.configMap=b")


@pytest.mark.parametrize("half", ["setFiles.configMap=sets", "setFiles.keys={mine.json}"])
def test_set_files_need_both_their_source_and_their_names(half):
    with pytest.raises(subprocess.CalledProcessError):
        render("--set", half)


@pytest.mark.parametrize("ca_kind", [None, "secret", "configMap"])
def test_the_server_runs_with_the_charts_arguments_and_answers_its_probes(tmp_path, ca_kind):
    options = [
        *EVERYTHING,
        "--set-json",
        'settings.max-queue=2000000,settings.params=["ctidh-511","csidh-512","mine"]',
    ]
    authority = clients = Authority(tmp_path, "ours")
    own = authority.for_server()
    import_key(tmp_path / "main.key", CASES[0], "cn:client")
    tls = {"tls.crt": own.cert, "tls.key": own.key}
    objects = {("secret", "warpside-tls"): tls, ("secret", "held"): {"main.key": tmp_path / "main.key"}}
    (tmp_path / "set").write_text(MINE)
    objects["configMap", "sets"] = {"mine.json": tmp_path / "set"}
    if ca_kind:
        clients = Authority(tmp_path, "clients")
        objects[ca_kind, "clients"] = {"bundle.pem": clients.path, "ca.key": clients.path.with_suffix(".pem")}
        options += ["--set", f"clientCa.{ca_kind}=clients,clientCa.key=bundle.pem"]
    else:
        tls["ca.crt"] = own.ca
    pod = deployment(*options)["template"]["spec"]
    (container,) = pod["containers"]
    mount(pod, objects, tmp_path / "pod")
    assert list((tmp_path / "pod").rglob("ca.key")) == []
    arguments = [
        re.sub(r"(\[::]|0\.0\.0\.0):\d+", "127.0.0.1:0", word).replace("/etc/warpside", f"{tmp_path}/pod")
        for word in container["args"]
    ]
    with (
        running([PROGRAM, *arguments]) as server,
        Client(server.address, tls=clients.issue("client", trusting=authority)) as client,
    ):
        assert client.held_key("main").public.hex() == CASES[0]["public"]
        assert client.parameter_set("mine").p == 4 * 3 * 5 * 7 * 11 * 13 * 17 - 1
        for probe in ("startupProbe", "readinessProbe", "livenessProbe"):
            assert f"--health-listen=[::]:{container[probe]['grpc']['port']}" in container["args"]
            assert server.is_healthy(container[probe]["grpc"].get("service", ""))
        server.process.kill()  # It would wait out the chart's drain delay.
