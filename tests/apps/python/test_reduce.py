import subprocess
import sys


def test_an_undirected_sum_is_not_called_a_probability(tmp_path):
    (tmp_path / "model.uai").write_text("MARKOV\n2\n2 2\n1\n2 0 1\n4\n1 2 3 5\n")
    words = ["reduce", tmp_path / "model.uai", "--evidence", "0=1", "--to", "weighted-count", "--check"]
    run = subprocess.run(
        [sys.executable, "-m", "bayesat", *words], capture_output=True, text=True, check=True
    )
    assert "unnormalised sum = 8," in run.stdout
    assert "Pr(e)" not in run.stdout + run.stderr
