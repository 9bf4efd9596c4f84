"""Servers on loopback, and certificates for them."""

import http.client
import json
import re
import signal
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

from warpside import Tls
from warpside.v1 import warpside_pb2 as proto


def eventually(condition, seconds=120):
    """Waits for the condition, and returns its value."""
    end = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < end, "the condition never held"
        time.sleep(0.02)
    return value


def channel_to(address, *options):
    return grpc.insecure_channel(address, options=[("grpc.enable_http_proxy", 0), *options])


class Server:
    def __init__(self, command, env):
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=env)
        self.lines = []
        self.expected_status = 0
        self.reader = threading.Thread(target=lambda: self.lines.extend(line for line in self.process.stderr))
        self.reader.start()

    def events(self, name):
        entries = [json.loads(line) for line in list(self.lines) if line.startswith("{")]
        return [entry for entry in entries if entry["event"] == name]

    @property
    def address(self):
        return self.events("listening")[0]["address"]

    def metrics_text(self):
        connection = http.client.HTTPConnection(self.events("metrics")[0]["address"])
        connection.request("GET", "/metrics")
        return connection.getresponse().read().decode()

    def metric(self, start):
        """The sum of the series whose names and labels start so."""
        return sum(
            float(line.split()[-1]) for line in self.metrics_text().splitlines() if line.startswith(start)
        )

    def is_healthy(self, service=""):
        """On the port for probes, if there is one."""
        with channel_to((self.events("health") or self.events("listening"))[0]["address"]) as channel:
            answer = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(service=service))
        return answer.status == answer.SERVING

    def memory(self):
        """Resident, in MiB."""
        with open(f"/proc/{self.process.pid}/statm") as statm:  # noqa: PTH123
            return int(statm.read().split()[1]) / 256

    def peak_memory(self):
        return (
            int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[1]) / 1024
        )

    def terminate(self):
        """A second signal would end its calls."""
        if not self.events("stopping"):
            self.process.terminate()
        eventually(lambda: self.events("stopping") or self.process.poll() is not None)


@contextmanager
def running(command, env=None):
    server = Server(list(map(str, command)), env)
    try:
        eventually(lambda: server.events("listening") or server.process.poll() is not None, 600)
        assert server.events("listening"), server.lines
        yield server
    finally:
        server.terminate()
        try:
            server.process.wait(120)
        finally:
            server.process.kill()
            server.reader.join()
    assert server.process.returncode in (server.expected_status, -signal.SIGKILL), server.lines


@contextmanager
def impostor(methods):
    """The address of a server whose methods are these functions of a request and its context."""
    handlers = {
        name: grpc.unary_unary_rpc_method_handler(
            method, getattr(proto, name + "Request").FromString, lambda answer: answer.SerializeToString()
        )
        for name, method in methods.items()
    }
    server = grpc.server(
        ThreadPoolExecutor(1), [grpc.method_handlers_generic_handler("warpside.v1.Warpside", handlers)]
    )
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        yield f"127.0.0.1:{port}"
    finally:
        server.stop(None)


class Authority:
    def __init__(self, folder, name):
        self.folder, self.name = folder, name
        self.path = self.make(name, name)[0]

    def make(self, file, common_name, *options):
        cert, key = self.folder / f"{file}.crt", self.folder / f"{file}.pem"
        command = [
            "openssl",
            "req",
            "-x509",
            "-newkey",
            "ec",
            "-pkeyopt",
            "ec_paramgen_curve:P-256",
            "-nodes",
        ]
        command += ["-days", "30", "-subj", f"/CN={common_name}", "-out", cert, "-keyout", key, *options]
        subprocess.run(command, check=True, capture_output=True)
        return cert, key

    def issue(self, common_name, names=None, trusting=None):
        options = [
            "-CA",
            self.path,
            "-CAkey",
            self.path.with_suffix(".pem"),
            "-addext",
            "basicConstraints=CA:FALSE",
        ]
        options += ["-addext", f"subjectAltName={names}"] if names else []
        file = f"{self.name}-{len(list(self.folder.iterdir()))}"
        return Tls(*self.make(file, common_name, *options), (trusting or self).path)

    def issue_until(self, common_name, expiry):
        """Only `openssl ca` takes a time, in place of a number of days."""
        tls = self.issue(common_name)
        (self.folder / "index").write_text("")
        settings = "[ca] default_ca=own [own] database=index new_certs_dir=. rand_serial=yes"
        settings += " default_md=sha256 policy=any [any] CN=supplied"
        (self.folder / "settings").write_text(settings.replace(" ", "\n"))
        end = time.strftime("%Y%m%d%H%M%SZ", time.gmtime(expiry))
        for command in (
            ["req", "-new", "-key", tls.key, "-subj", f"/CN={common_name}", "-out", "request"],
            [
                "ca",
                "-batch",
                "-notext",
                "-config",
                "settings",
                "-cert",
                self.path,
                "-keyfile",
                self.path.with_suffix(".pem"),
                "-in",
                "request",
                "-enddate",
                end,
                "-out",
                tls.cert,
            ],
        ):
            subprocess.run(["openssl", *command], cwd=self.folder, check=True, capture_output=True)
        return tls

    def for_server(self):
        return self.issue("server", "DNS:localhost,IP:127.0.0.1")


def flags(tls):
    return ["--tls-cert", tls.cert, "--tls-key", tls.key, "--tls-ca", tls.ca]
