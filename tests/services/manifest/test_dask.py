"""The manifest on a real local scheduler and worker processes."""

import os
import shutil
import signal
import socket

import pytest
from distributed import Client, LocalCluster

from goldspan import InputError, build_manifest

pytestmark = pytest.mark.filterwarnings("ignore")


def outputs(repo):
    return [path.read_bytes() for path in sorted((repo.root / "manifests").glob("*.parquet"))]


def test_a_cluster_gives_the_same_bytes_though_a_worker_is_killed(repo, monkeypatch):
    for number in range(1500):
        repo.write(f"corpus/{number}.md", f"# 第{number}章\n\n" + f"Sentence {number} is here. " * 300)
    build_manifest(repo.root)
    local = outputs(repo)
    shutil.rmtree(repo.root / "manifests")
    options = {"host": "127.0.0.1", "processes": True, "dashboard_address": None, "threads_per_worker": 1}
    with (
        LocalCluster(
            n_workers=2, scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"}, **options
        ) as cluster,
        Client(cluster) as client,
    ):
        pids = list(client.run(os.getpid).values())
        killed_at = []

        def kill_one(label, done, total):
            if not killed_at:
                os.kill(pids[0], signal.SIGKILL)
                killed_at.append(done / total)

        monkeypatch.setenv("GOLDSPAN_DASK_SCHEDULER", cluster.scheduler_address)
        build_manifest(repo.root, kill_one)
        assert killed_at[0] < 0.5
        assert cluster.scheduler.n_tasks > 10
        assert outputs(repo) == local

        repo.write("corpus/broken.pdf", b"not a PDF")
        with pytest.raises(InputError, match=r"broken\.pdf"):
            build_manifest(repo.root)


def test_a_cluster_that_is_down_is_named(repo, monkeypatch):
    monkeypatch.setattr("goldspan.services.manifest.cluster._CONNECT_SECONDS", 1)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        monkeypatch.setenv("GOLDSPAN_DASK_SCHEDULER", address)
        assert f"cluster at {address} failed" in repo.goldspan("status", code=2).err
