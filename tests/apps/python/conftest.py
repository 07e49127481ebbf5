from pathlib import Path

import bayesat
import pytest

ROOT = Path(__file__).resolve().parents[3]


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
