import doctest

import nbclient
import nbformat


def test_the_manual():
    failed, attempted = doctest.testfile(
        "docs/python.md", module_relative=False, optionflags=doctest.ELLIPSIS
    )
    assert attempted > 0 and failed == 0


def test_the_notebook():
    notebook = nbclient.execute(nbformat.read("docs/tour.ipynb", as_version=4), timeout=120)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/svg+xml" in output.get("data", {}) for output in outputs) == 2
