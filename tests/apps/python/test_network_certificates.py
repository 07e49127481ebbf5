"""`certificate=` on `infer`."""

from pathlib import Path

import bayesat
import pytest

STUDENT = Path(__file__).parents[3] / "instances/networks/student.bif"


def test_a_file_and_its_network_get_the_same_certificate(tmp_path: Path) -> None:
    for source, name in ((STUDENT, "file"), (bayesat.read(STUDENT), "network")):
        bayesat.infer(source, {"D": 0}, {"P": 1}, threshold="1/4", certificate=tmp_path / name)
    assert (tmp_path / "file").read_text().startswith("bayesat-certificate 1\ninfer\nevidence\n  P = 1 ;")
    assert (tmp_path / "file").read_text() == (tmp_path / "network").read_text()


def test_marginals_have_no_certificate(tmp_path: Path) -> None:
    with pytest.raises(ValueError, match="marginals"):
        bayesat.infer(STUDENT, marginals=True, certificate=tmp_path / "proof")
