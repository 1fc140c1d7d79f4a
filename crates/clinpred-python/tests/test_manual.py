import re
from pathlib import Path

import pytest

import clinpred


@pytest.mark.filterwarnings("ignore:.*non-interactive", "ignore:.*training range")
def test_the_examples_of_the_readme_run(tmp_path, monkeypatch):
    page = (Path(__file__).parents[1] / "README.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in re.findall(r"^```python\n(.*?)^```", page, re.DOTALL | re.MULTILINE):
        exec(example, names)
    assert names["study"].performance.lower["auc"] > 0.7
    assert "Simulated" in names["study"].summary
    assert (tmp_path / "calibration.svg").exists()


def test_all_that_is_exported_exists_and_is_documented():
    assert all(getattr(clinpred, name).__doc__ for name in clinpred.__all__)
