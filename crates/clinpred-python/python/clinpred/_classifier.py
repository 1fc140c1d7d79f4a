"""What the scikit-learn estimators share."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_array, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _frames, _native
from ._calls import call, to_json
from ._frames import Floats, Headings


@dataclass(kw_only=True, repr=False, eq=False)
class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Each field of a subclass is the Rust setting of that name, or of its metadata's `key`."""

    random_state: int | np.random.RandomState | None = 1
    settings: Mapping[str, Any] | None = None

    _learner: ClassVar[str]

    def predict_proba(self, X: Any) -> Floats:
        """Each row's probability of each of `classes_`. The second column is the risk."""
        x = self._matrix(X)
        cost = len(x) * (self._trees or 1000)
        return call(lambda _: self._fitted.probabilities(x), "Predicting", cost)

    def predict(self, X: Any) -> NDArray[Any]:
        """Each row's likelier class. A clinical decision seldom has its threshold at 0.5."""
        likelier = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likelier])

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fitted")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.classifier_tags.multi_class = False
        return tags

    def _learn(self, X: Any, y: Any, weights: Any, patients: Any) -> Self:
        # A fit that fails must not leave the last model beside the new columns.
        self.__dict__.pop("_fitted", None)
        x, headings = self._training_matrix(X)
        weights = None if weights is None else _weights(weights, len(x))
        self.classes_, events = _outcomes(y, len(x), weights)
        rows = (x, headings, events, weights, _frames.patient_numbers(patients, len(x)))

        own = {f.metadata.get("key", f.name): getattr(self, f.name) for f in fields(self)}
        seed, further = _seed(own.pop("random_state")), own.pop("settings") or {}
        estimator = to_json({self._learner: (own := own | dict(further))})
        self._trees = int(own["trees"]) if isinstance(own.get("trees"), Integral) else 0
        self._fitted: _native.Fit = call(
            lambda job: _native.learn(job, estimator, seed, rows),
            "Fitting",
            cost=x.size * self._trees or np.inf,
            steps=self._trees,
        )
        return self

    def _training_matrix(self, X: Any) -> tuple[Floats, Headings]:
        if (frame := _frames.as_pandas(X)) is not None and frame.size:
            validate_data(self, X, skip_check_array=True)
            headings = _frames.headings_of(frame)
            self._levels = [levels for _, levels in headings]
            self._is_plain = False
            return _frames.matrix(frame, self._levels), headings
        x = as_matrix(X)
        self.__dict__.pop("feature_names_in_", None)
        self.n_features_in_ = x.shape[1]
        self._levels, self._is_plain = [None] * x.shape[1], True
        return x, [(f"x{j}", None) for j in range(x.shape[1])]

    def _matrix(self, X: Any) -> Floats:
        """New rows, coded as the training rows were."""
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)
        # scikit-learn's checks would take longer than predicting a small cohort.
        if self._is_plain and _is_ready(X) and X.shape[1] == self.n_features_in_:
            ready: Floats = X
            return ready
        frame = _frames.as_pandas(X)
        if frame is None:
            has_labels = any(levels is not None for levels in self._levels)
            X = (
                check_array(X, dtype=object, ensure_all_finite=False)
                if has_labels
                else as_matrix(X)
            )
            frame = pd.DataFrame(X, copy=False)
        validate_data(self, X, reset=False, skip_check_array=True)
        return _frames.matrix(frame, self._levels)


class WeightedClassifier(Classifier):
    """A classifier whose rows can have weights."""

    def fit(
        self,
        X: Any,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        patients: ArrayLike | None = None,
    ) -> Self:
        """Fits the model.

        Parameters
        ----------
        X : array, or pandas or polars frame
            Blanks are missing values. A frame's columns of text or categories are categories.
        y : array
            Two classes, of which the one that sorts last is the event.
        sample_weight : array, optional
            Whole weights count as that many copies of a row.
        patients : array, optional
            Each row's patient, if one can have several rows. Any split or bootstrap inside the fit
            then keeps them together.
        """
        return self._learn(X, y, sample_weight, patients)


def as_matrix(X: Any) -> Floats:
    """Numbers as 64-bit floats, which are not copied if they already are."""
    if not _is_ready(X):
        X = np.require(check_array(X, dtype=np.float64, ensure_all_finite=False), requirements="A")
    return np.asarray(X)


def _is_ready(X: Any) -> bool:
    is_floats = type(X) is np.ndarray and X.dtype == np.float64
    return bool(is_floats and X.ndim == 2 and X.size and X.flags.aligned)


def _outcomes(y: Any, rows: int, weights: Floats | None) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """The two classes, and whether each row has the second."""
    if y is None:
        raise ValueError("this estimator requires y to be passed, but the target y is None")
    if not (type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind in "biu"):
        y = column_or_1d(y, warn=True)
        if pd.isna(y).any():
            raise ValueError("Input y contains NaN; leave out the rows that have no outcome")
        check_classification_targets(y)
    if len(y) != rows:
        raise ValueError(f"X has {rows} rows but y has {len(y)}; give one outcome for each row")
    classes = np.unique(y)
    if len(classes) > 2:
        raise ValueError(
            f"Only binary classification is supported. y has {len(classes)} classes; pass "
            "`y == event`"
        )
    events = y == classes[-1]
    counted = events if weights is None else events[weights > 0]
    if counted.all() or not counted.any():
        raise ValueError("y has only one class; a model needs rows with and without the event")
    return classes, events


def _weights(given: Any, rows: int) -> Floats | None:
    weights: Floats = check_array(given, dtype=np.float64, ensure_2d=False, input_name="weights")
    if weights.shape != (rows,) or (weights < 0).any():
        raise ValueError(f"`sample_weight` must be {rows} numbers of 0 or more, one for each row")
    if not weights.any():
        raise ValueError("every weight is zero; give some rows a positive `sample_weight`")
    return None if (weights == 1).all() else weights


def _seed(state: Any) -> int:
    if not isinstance(state, Integral):
        return int(check_random_state(state).randint(2**31))
    if not 0 <= int(state) < 2**63:
        raise ValueError(f"`random_state` is {state} but must be from 0 to 2**63 - 1")
    return int(state)
