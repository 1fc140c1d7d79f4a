"""Running a study, and reading its folder."""

import html
import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from . import _frames, _native
from ._calls import call, to_json
from ._figure import Figure
from ._frames import Floats
from ._model import Model

T = TypeVar("T")

# Rows are numbered as a spreadsheet shows them, under a header.
_FIRST_ROW = 2


class Study:
    """A folder of results, read whole. A notebook shows its summary and main figures."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        """The folder, in which `report.html` is the report."""
        text = (self.path / "results.json").read_text(encoding="utf-8")
        self.summary = _native.summary(text)
        """What the command prints."""
        self.results: dict[str, Any] = json.loads(text)
        """All of `results.json`."""
        self.tables = {file.stem: _table(file) for file in sorted(self.path.glob("tables/*.csv"))}
        """The report's tables, formatted for print, by the names of their files."""
        figures = sorted(self.path.glob("figures/*.svg"))
        self.figures = {file.stem: Figure(file.read_text(encoding="utf-8")) for file in figures}
        """The report's figures, by the names of their files."""
        file = self.path / "predictions.csv"
        self.predictions = pd.read_csv(file) if file.exists() else None
        """Each patient's risk from a fit that did not see them, unless that file was removed."""
        file = self.path / "model.json"
        self.model = Model(file) if file.exists() else None
        """The final model, unless it would hold patients' rows."""

    @property
    def performance(self) -> pd.DataFrame:
        """The headline estimate of each metric, with its 95% interval."""
        judged = self.results["evaluations"][0]["all"]
        metrics = judged["models"][judged["headline"]]["metrics"]
        return pd.DataFrame.from_dict(metrics, orient="index", dtype=float)

    def table(self, words: str) -> pd.DataFrame:
        """The first table with these words in its name, such as `"characteristics"`."""
        return _find(self.tables, words)

    def figure(self, words: str) -> Figure:
        """The first figure with these words in its name, such as `"roc"`."""
        return _find(self.figures, words)

    def predict(self, patients: Any, *, read: Mapping[str, Any] | None = None) -> Floats:
        """Each patient's risk by the final model; see `Model.predict`."""
        return self._final().predict(patients, read=read)

    def __repr__(self) -> str:
        return f"{self.summary}\nReport: {self.path / 'report.html'}"

    def _repr_html_(self) -> str:
        main = (figure for name, figure in self.figures.items() if not name.startswith("figure-s"))
        figures = "".join(figure._repr_html_() for figure in main)
        return f'<pre style="white-space:pre-wrap">{html.escape(repr(self))}</pre>{figures}'

    def _final(self) -> Model:
        if self.model is None:
            raise ValueError(
                f"{self.path} has no model.json; a model that holds patients' rows is saved only "
                "with `allow_patient_rows=True`"
            )
        return self.model


def run(
    frame: Any,
    outcome: str | None = None,
    *,
    out: str | os.PathLike[str] = "clinpred-results",
    event: object = None,
    exclude: Sequence[str] | None = None,
    patient: str | None = None,
    **keys: Any,
) -> Study:
    """Develops, validates and explains a model, as the command `clinpred run` does.

    Parameters
    ----------
    frame : pandas or polars frame, or the path of a data file
        A row for each patient. It is typed and checked as its CSV file would be, and is not saved.
    outcome : str
        The column with the yes/no outcome.
    out : path
        The folder to write. It must be new, empty, or hold only unchanged results.
    event : optional
        The outcome's value for the event; needed unless it is 0/1, no/yes or false/true.
    exclude : list of str, optional
        Columns that are not predictors, such as anything known only after the outcome.
    patient : str, optional
        The column that identifies patients, if one can have several rows.
    **keys
        Any keys of a study file, such as `seed=2` or `validation={"holdout": 0.3}`. The `data` of
        an external cohort can be a frame too.
    """
    frames: dict[str, pd.DataFrame] = {}
    given: dict[str, Any] = {
        "outcome": outcome,
        "event": event,
        "exclude": exclude,
        "patient": patient,
    }
    cohort = dict(keys.get("cohort") or {}) | {k: v for k, v in given.items() if v is not None}
    if "outcome" not in cohort:
        raise TypeError("name the outcome's column with `outcome=`")
    keys |= _located({"data": frame, "read": keys.get("read")}, "<frame>", frames)
    if (main := frames.get("<frame>")) is not None:
        cohort["order"] = _orders(main) | dict(cohort.get("order") or {})
    if external := (keys.get("validation") or {}).get("external"):
        located = [_located(entry, f"<frame {n}>", frames) for n, entry in enumerate(external, 2)]
        keys["validation"] = {**keys["validation"], "external": located}

    text = to_json(keys | {"cohort": cohort})
    cells = {name: _frames.cells(frame) for name, frame in frames.items()}
    try:
        study = Study(call(lambda job: _native.run(job, text, cells, out), "Checking the data"))
    except ValueError as error:
        if frames and re.search(r"\brows? \d", str(error)):
            error.add_note(f"Rows count as in a spreadsheet: row {_FIRST_ROW} is `frame.iloc[0]`.")
        raise
    is_own = study.results["primary"]["kind"] != "external"
    if main is not None and study.predictions is not None and is_own:
        study.predictions.index = main.index[study.predictions["row"] - _FIRST_ROW]
    return study


def load(path: str | os.PathLike[str]) -> Study | Model:
    """A folder of results as a `Study`, or a model's file as a `Model`. Either can `predict`."""
    return Study(path) if Path(path).is_dir() else Model(path)


def demo_cohort(seed: int = 1) -> pd.DataFrame:
    """The simulated patients of `clinpred demo`, whose outcome is `died`."""
    x, headings = _native.demo_cohort(seed)
    cells = _frames.labelled(x, [levels for _, levels in headings])
    return pd.DataFrame(cells, columns=[name for name, _ in headings]).infer_objects()


def _located(cohort: Mapping[str, Any], name: str, frames: dict[str, pd.DataFrame]) -> Any:
    """The keys `data` and `read` of a cohort, with any frame moved to `frames` under this name."""
    if isinstance(cohort.get("data"), str | os.PathLike):
        return cohort
    frame = frames[name] = _frames.required(cohort.get("data"))
    read = dict(cohort.get("read") or {})
    declared = [str(column).strip() for column in frame.select_dtypes("category")]
    declared = [column for column in declared if column not in read.get("numeric", ())]
    if declared:
        read["categorical"] = [*read.get("categorical", ()), *declared]
    return {**cohort, "data": name, "read": read}


def _orders(frame: pd.DataFrame) -> dict[str, list[str]]:
    categories = frame.select_dtypes("category").items()
    ordered = ((name, column.cat.categories) for name, column in categories if column.cat.ordered)
    return {str(name).strip(): list(map(_frames.label, levels)) for name, levels in ordered}


def _table(file: Path) -> pd.DataFrame:
    table = pd.read_csv(file, encoding="utf-8-sig", keep_default_na=False, na_values=[""])
    # The file guards with an apostrophe what a spreadsheet would take for a formula.
    return table.replace(r"^'", "", regex=True).rename(columns=lambda name: name.removeprefix("'"))


def _find(items: Mapping[str, T], words: str) -> T:
    wanted = "-" + re.sub(r"\W+", "-", words.lower())
    for name, item in items.items():
        if wanted in f"-{name}":
            return item
    raise KeyError(f"no name has {words!r} in it; there are {', '.join(items)}")
