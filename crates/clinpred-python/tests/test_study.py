import io
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit

import clinpred

QUICK = {
    "models": [{"learner": "logistic"}],
    "validation": {"folds": 3, "repeats": 1, "bootstraps": 50},
}
QUICK_FILE = """
models = [{ learner = "logistic" }]
validation = { folds = 3, repeats = 1, bootstraps = 50 }
"""


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def command(*arguments):
    line = [sys.executable, "-m", "clinpred", *arguments]
    return subprocess.run(line, capture_output=True, encoding="utf-8")


def results(study):
    return (study.path / "results.json").read_bytes()


@pytest.fixture
def untidy(cohort):
    """With work for both the readers and the checks, and an index that is no position."""
    rows = np.arange(len(cohort))
    frame = cohort.assign(
        crp=cohort["crp"].map("{:.2f}".format).where(rows % 50 > 0, "<0.5").replace("nan", "n/a"),
        age=cohort["age"].where(rows % 40 > 0, 999),
        bmi=cohort["bmi"].astype("float32"),
        nodes=cohort["nodes"].astype("Int64"),
        frail=rows % 3 == 0,
        site=cohort["site"].astype("category"),
        seen=pd.Timestamp("2020-01-01") + pd.to_timedelta(rows, "D"),
        record=rows + 2**60,
        y=cohort["y"].map({0: "alive", 1: "dead"}).where(rows != 5),
    )
    return frame.set_axis(rows[::-1] * 10)


def test_a_frame_gives_the_results_and_risks_of_the_command(untidy, tmp_path):
    untidy.to_csv("cohort.csv", index=False)
    cohort = 'data = "cohort.csv"\ncohort = { outcome = "y", event = "dead" }'
    (tmp_path / "study.toml").write_text(cohort + QUICK_FILE)
    printed = command("run", "study.toml", "--out", "command").stdout
    study = clinpred.run(untidy, outcome="y", event="dead", out="frame", **QUICK)
    assert results(study) == results(clinpred.load("command"))
    assert results(clinpred.run("cohort.csv", "y", event="dead", **QUICK)) == results(study)
    assert printed.splitlines()[0] == study.summary.splitlines()[0]
    assert "cohort.csv" not in {file.name for file in study.path.iterdir()}

    judged = untidy["y"].dropna() == "dead"
    assert study.predictions["outcome"].to_dict() == judged.astype(int).to_dict()
    printed = command("predict", "frame/model.json", "cohort.csv").stdout
    with pytest.warns(UserWarning) as cautions:
        risks = study.predict(untidy.iloc[:, ::-1])
    assert any("`age`" in str(caution.message) for caution in cautions)
    assert_array_equal(risks, pd.read_csv(io.StringIO(printed)).risk)


def test_polars_gives_what_pandas_does(cohort, as_polars):
    first = results(clinpred.run(cohort, "y", **QUICK))
    assert results(clinpred.run(as_polars(cohort), "y", **QUICK)) == first


def test_categories_keep_their_kind_and_order(cohort):
    stage = pd.CategoricalDtype(sorted(cohort["stage"].dropna().unique())[::-1], ordered=True)
    frame = cohort.astype({"stage": stage}).assign(ward=pd.Categorical(np.arange(len(cohort)) % 8))
    names = list(clinpred.run(frame, "y", **QUICK).table("characteristics")["Variable"])
    assert "ward: 7" in names
    assert names.index("stage: III") < names.index("stage: II")


def test_an_external_cohort_can_be_a_frame(cohort):
    external = {"external": [{"name": "Later", "data": cohort[-150:]}]}
    keys = QUICK | {"validation": QUICK["validation"] | external}
    judged = clinpred.run(cohort[:-150], "y", **keys).results["evaluations"][-1]
    assert (judged["name"], judged["all"]["rows"]) == ("Later", 150)


@pytest.mark.filterwarnings("ignore:.*training range")
def test_a_study_shows_itself_explains_and_is_pickled(cohort):
    study = clinpred.run(cohort.rename(columns={"y": "<b>y"}), "<b>y", **QUICK)
    page = study._repr_html_()
    assert "&lt;b&gt;y" in page
    assert study.figure("roc")._repr_html_() in page
    assert dict(study.performance.loc["auc"]) == study.results["primary"]["auc"]
    with pytest.raises(KeyError, match="roc-curves"):
        study.figure("nothing")

    explanation = clinpred.explain(pickle.loads(pickle.dumps(study)), cohort)
    risks = clinpred.load(study.path / "model.json").predict(cohort)
    assert_allclose(expit(explanation.base_values + explanation.values.sum(1)), risks)


@pytest.mark.parametrize(
    ("change", "keys", "error", "words"),
    [
        ({}, {"outcome": None}, TypeError, "`outcome=`"),
        ({}, {"outcome": "why"}, ValueError, "no column `why`"),
        ({}, {"sed": 2}, ValueError, "^unknown key `sed`; did you mean `seed`"),
        ({}, {"exclude": "age"}, ValueError, "`exclude`; write a list"),
        ({"after": lambda frame: frame["y"]}, {}, ValueError, "cohort.confirmed"),
        (
            {"age": lambda frame: ["old", *frame["age"][1:]]},
            {},
            ValueError,
            r"(?s)row 2.*iloc\[0\]",
        ),
    ],
)
def test_a_fault_gives_its_remedy_and_writes_nothing(cohort, change, keys, error, words, tmp_path):
    with pytest.raises(error, match=words):
        clinpred.run(cohort.assign(**change), **{"outcome": "y"} | QUICK | keys)
    assert not list(tmp_path.iterdir())


def test_faults_of_files_are_os_errors(cohort, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "notes.txt").write_text("keep")
    with pytest.raises(FileExistsError, match=r"notes\.txt"):
        clinpred.run(cohort, "y", out="mine")
    with pytest.raises(FileNotFoundError, match=r"absent\.csv"):
        clinpred.run("absent.csv", "y")
    with pytest.raises(FileNotFoundError, match=r"absent\.json"):
        clinpred.load("absent.json")
    with pytest.raises(TypeError, match="DataFrame"):
        clinpred.run(cohort.to_numpy(), "y")


def test_the_command_has_this_version_and_fails_without_a_traceback():
    assert command("--version").stdout.split() == ["clinpred", clinpred.__version__]
    failed = command("inspect", "absent.csv")
    assert (failed.returncode, failed.stderr[:17]) == (1, "error: absent.csv")
