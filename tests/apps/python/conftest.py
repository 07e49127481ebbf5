import os
from pathlib import Path

import bayesat
import pytest

ROOT = Path(__file__).resolve().parents[3]


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    for report in reporter.stats.get("skipped", []):
        reporter.write_line(f"\nSKIPPED: {report.nodeid}")
        if os.environ.get("CI") == "true":
            session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True)
def at_the_root(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.fixture(scope="session")
def student():
    return bayesat.read(ROOT / "instances/networks/student.bif")


@pytest.fixture(scope="session")
def pigeons():
    """Far too hard for any engine."""
    return bayesat.generate("pigeonhole", holes=20, no_answer=True).model


@pytest.fixture(scope="session")
def client(tmp_path_factory):
    """Of a local Dask cluster, whose scheduler gives a task up when a second worker dies on it."""
    dask = pytest.importorskip("distributed")
    with (
        # Otherwise the cluster closes a worker that is slow to restart.
        pytest.importorskip("dask").config.set({"distributed.deploy.lost-worker-timeout": "1h"}),
        dask.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0", "allowed_failures": 1},
            dashboard_address=None,
            local_directory=str(tmp_path_factory.mktemp("dask")),
        ) as cluster,
        dask.Client(cluster) as connected,
    ):
        yield connected
