"""Judging risks against outcomes. Every interval is a 95% one."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from . import _frames, _native
from ._calls import call, to_json
from ._figure import Figure
from ._frames import Floats


class Estimate(NamedTuple):
    """A value and its interval. A part that the rows do not define is NaN."""

    estimate: float
    lower: float
    upper: float


class AucDifference(NamedTuple):
    """The first AUC less the second, and DeLong's test that they are equal."""

    difference: Estimate
    p_value: float


@dataclass(frozen=True, eq=False)
class Calibration:
    """How well risks match outcomes. A notebook draws it."""

    intercept: Estimate
    """With the slope fixed at 1. Above 0, the risks are too low."""
    slope: Estimate
    """Below 1, the risks are too extreme."""
    ici: float
    """The mean distance between the risks and the smooth curve."""
    e90: float
    """The 90th percentile of that distance."""
    curve: pd.DataFrame = field(repr=False)
    """The lowess curve of `rms::val.prob`, with its band."""
    groups: pd.DataFrame = field(repr=False)
    """The mean risk and the share of events in each group."""
    figure: Figure = field(repr=False)

    def _repr_html_(self) -> str:
        return self.figure._repr_html_()


@dataclass(frozen=True, eq=False)
class DecisionCurve:
    """The net benefit of treating at each threshold. A notebook draws it."""

    points: pd.DataFrame
    figure: Figure = field(repr=False)

    def _repr_html_(self) -> str:
        return self.figure._repr_html_()


def metrics(
    y: ArrayLike,
    risks: ArrayLike,
    *,
    threshold: float | str | Mapping[str, float] | None = None,
    patients: ArrayLike | None = None,
    bootstraps: int = 2000,
    **keys: Any,
) -> pd.DataFrame:
    """Each metric with its interval, as the command `clinpred validate --risk` gives them.

    Parameters
    ----------
    y, risks : arrays
        Each row's outcome, as 0/1 or False/True, and its risk from 0 to 1.
    threshold : float, str or dict, optional
        Adds sensitivity and the like, for calling positive the risks at or above it. A study
        file's rule, such as `"youden"`, chooses it on these same rows, which flatters them.
    patients : array, optional
        Each row's patient, if one can have several rows. They are then resampled together.
    bootstraps : int
        The resamples behind each interval.
    **keys
        Further keys of a study file, such as `seed`.
    """
    rule = threshold if isinstance(threshold, str | Mapping | None) else {"fixed": threshold}
    validation = {"bootstraps": bootstraps, **keys.pop("validation", {})}
    text = to_json({"threshold": rule, "validation": validation, **keys})
    scored = _scored(y, risks, patients)
    found = json.loads(call(lambda job: _native.metrics(job, scored, text), "Resampling"))
    rows = {name: value for name, is_call, value in found if rule is not None or not is_call}
    return pd.DataFrame.from_dict(rows, orient="index", dtype=float)


def auc(y: ArrayLike, scores: ArrayLike) -> Estimate:
    """The AUC of any scores on independent rows, with DeLong's interval. It is never flipped."""
    return _estimate(json.loads(_native.auc(_scored(y, scores))))


def compare_aucs(y: ArrayLike, first: ArrayLike, second: ArrayLike) -> AucDifference:
    """DeLong's paired comparison of two scores of the same independent rows."""
    found = json.loads(_native.compare_aucs(_scored(y, first), _vector("second", second)))
    return AucDifference(_estimate(found["difference"]), found["p_value"])


def calibration(
    y: ArrayLike, risks: ArrayLike, *, groups: int = 10, patients: ArrayLike | None = None
) -> Calibration:
    """The calibration line, the smooth curve, and so many `groups` of about equal size.

    Given `patients`, the bands allow for their repeated rows. The intervals of the intercept and
    slope are Wald's, and do not: `metrics` has ones that do.
    """
    scored = _scored(y, risks, patients)
    found = json.loads(call(lambda _: _native.calibration(scored, groups), "Smoothing"))
    smooth = found["smooth"]
    return Calibration(
        intercept=_estimate(found["intercept"]),
        slope=_estimate(found["slope"]),
        ici=smooth["ici"],
        e90=smooth["e90"],
        curve=_flat(smooth["points"]),
        groups=_flat(found["groups"]),
        figure=Figure(found["svg"]),
    )


def decision_curve(
    y: ArrayLike,
    risks: ArrayLike,
    *,
    thresholds: ArrayLike | None = None,
    harm: float = 0.0,
    prevalence: float | None = None,
    patients: ArrayLike | None = None,
    bootstraps: int = 2000,
    seed: int = 1,
) -> DecisionCurve:
    """Net benefit as in R's `dcurves::dca`, with bootstrap bands.

    Parameters
    ----------
    thresholds : array, optional
        Increasing risks at which to treat; by default 1% to 99%.
    harm : float
        The cost of using the model, in true positives per patient.
    prevalence : float, optional
        That of the population, if the rows are a case-control sample.
    """
    dca = to_json({"thresholds": thresholds, "harm": harm, "prevalence": prevalence})
    scored = _scored(y, risks, patients)
    text = call(lambda _: _native.decision_curve(scored, dca, bootstraps, seed), "Resampling")
    found = json.loads(text)
    return DecisionCurve(_flat(found["points"]), Figure(found["svg"]))


def _scored(
    y: Any, risks: Any, patients: Any = None
) -> tuple[NDArray[np.bool_], Floats, NDArray[np.uint32] | None]:
    outcomes = np.asarray(y)
    if outcomes.ndim != 1 or pd.isna(outcomes).any() or not np.isin(outcomes, (0, 1)).all():
        raise ValueError(
            "y must be one column of 0/1 or False/True, with no blanks; for labels, pass "
            "`y == event`"
        )
    numbers = _frames.patient_numbers(patients, len(outcomes))
    return outcomes.astype(bool), _vector("risks", risks), numbers


def _vector(name: str, values: Any) -> Floats:
    vector = np.require(values, np.float64, ["C", "A"])
    if vector.ndim != 1:
        raise ValueError(f"`{name}` must be one column, such as `predict_proba(X)[:, 1]`")
    return vector


def _estimate(found: Mapping[str, float | None]) -> Estimate:
    return Estimate(**{part: np.nan if value is None else value for part, value in found.items()})


def _flat(points: list[dict[str, Any]]) -> pd.DataFrame:
    """Each estimate becomes the columns `name`, `name_lower` and `name_upper`."""
    frame = pd.json_normalize(points, sep="_").apply(pd.to_numeric)
    return frame.rename(columns=lambda name: name.removesuffix("_estimate"))
