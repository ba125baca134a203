import os
import subprocess
import sys
import tempfile

import pytest
from episodes import ROOT

# By default Ray finds its address by a route to the internet, listens on every interface, serves a dashboard and
# reports its usage. These settings and ray_cluster.py turn that off. The namespaces leave Ray nothing but loopback, and
# end all of its processes.
RAY_SETTINGS = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO": "0",
}
NAMESPACES = ["unshare", "--map-root-user", "--net", "--pid", "--mount-proc", "--kill-child"]


@pytest.mark.release
def test_a_cluster_gives_the_local_results_though_it_loses_workers_and_a_node():
    # The paths of Ray's sockets must be short.
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        script = ROOT / "python/tests/ray_cluster.py"
        done = subprocess.run(
            [*NAMESPACES, "sh", "-c", 'ip link set lo up && "$0" -B "$1"', sys.executable, script],
            env={**os.environ, **RAY_SETTINGS, "RAY_TMPDIR": folder},
            cwd=folder,
            text=True,
            capture_output=True,
            timeout=900,
        )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "2 shards have stepped 1024 worlds" in done.stdout and "the results are the same" in done.stdout
