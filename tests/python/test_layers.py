"""Which folder may include which, as docs/architecture.md draws it."""

import re

import pytest

from conftest import ROOT

# The public headers that hold plain data. The engine's own is for those above it.
DATA = "warpside/(bytes|status|request|batch_report).h"
BELOW_WORKLOADS = f"{DATA}|host/(system|scheduler|workload)/"
FOR_WORKLOADS = f"{BELOW_WORKLOADS}|kernels/|params/|warpside/(sets|convert|engine_options).h"
ALLOWED = {
    "params": "params/",
    "kernels": "kernels/|params/",
    "host/system": f"{DATA}|host/system/|warpside/engine_options.h",
    "host/scheduler": f"{DATA}|host/(system|scheduler)/",
    "host/workload": BELOW_WORKLOADS,
    "host/actions": f"{FOR_WORKLOADS}|host/actions/",
    "host/chains": f"{FOR_WORKLOADS}|host/chains/",
    "host/devices": f"{FOR_WORKLOADS}|host/(actions|chains|devices)/",
}


@pytest.mark.parametrize("folder", ALLOWED)
def test_a_folder_includes_only_what_lies_below_it(folder):
    sources = [path for path in (ROOT / folder).rglob("*") if path.suffix in {".h", ".cpp", ".cu", ".cuh"}]
    assert sources
    wrong = [
        f"{path.name} includes {header}"
        for path in sources
        for header in re.findall(r'^#include "(.*)"', path.read_text(), flags=re.MULTILINE)
        if not re.match(ALLOWED[folder], header)
    ]
    assert wrong == []
