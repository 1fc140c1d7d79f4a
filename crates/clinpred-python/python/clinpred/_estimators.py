"""The scikit-learn estimators."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from ._classifier import Classifier, WeightedClassifier
from ._frames import Floats


class _Trees(WeightedClassifier):
    @property
    def feature_importances_(self) -> Floats:
        """Each column's share of the total gain of the splits."""
        check_is_fitted(self)
        gains = np.array(self._fitted.importance)
        return np.asarray(gains / (gains.sum() or 1.0))


@dataclass(kw_only=True, repr=False, eq=False)
class BoostClassifier(_Trees):
    """Histogram gradient boosting, with defaults that suit clinical cohorts.

    Parameters
    ----------
    trees : int
        The number of trees, or the most that early stopping may keep.
    learning_rate : float
        What each tree is multiplied by.
    growth : "leaf_wise" or "depth_wise"
        Which leaf is split next.
    max_leaves, max_depth : int
        The most leaves in a tree, and the most splits above a leaf.
    min_leaf_rows, min_leaf_weight, min_gain
        The fewest rows and least sum of hessians in a leaf, and the gain that a split must exceed.
    l1, l2 : float
        The penalties on leaf values.
    row_share, column_share : float
        The share of the rows and of the columns that each tree uses.
    random_cuts : bool
        Whether each column offers a node one random cut, which gives smoother risks. Without it,
        trees grow as in LightGBM and XGBoost.
    max_bins : int
        The most bins for a numeric column, up to 255.
    event_weight : float
        Multiplies the weight of the events, and so the predicted odds.
    base_risk : float, optional
        The risk before the first tree; by default the share of events.
    early_stopping : dict, optional
        Such as `{"share": 0.15, "patience": 30}`, or `{}` for just those.
    random_state : int, RandomState or None
        The seed. The model does not depend on the number of threads.
    settings : dict, optional
        Any further settings of the Rust learner.
    """

    trees: int = 500
    learning_rate: float = 0.04
    growth: Literal["leaf_wise", "depth_wise"] = "leaf_wise"
    max_leaves: int = 8
    max_depth: int | None = None
    min_leaf_rows: int = 5
    min_leaf_weight: float = 1e-3
    min_gain: float = 0.0
    l1: float = 0.0
    l2: float = 20.0
    row_share: float = 1.0
    column_share: float = 0.5
    random_cuts: bool = True
    max_bins: int = 63
    event_weight: float = 1.0
    base_risk: float | None = None
    early_stopping: Mapping[str, float] | None = None

    _learner = "boost"


@dataclass(kw_only=True, repr=False, eq=False)
class ForestClassifier(_Trees):
    """A probability forest: the mean risk of many trees, each grown on a bootstrap of patients.

    Parameters
    ----------
    trees : int
        The number of trees.
    column_share : float, optional
        The share of the columns tried at each node; by default the square root of their number.
    row_share : float
        The size of each bootstrap, as a share of the patients.
    max_depth : int, optional
        The most splits above a leaf.
    min_leaf_rows, min_split_rows, min_split_share
        The fewest rows in a leaf and in a node that is split, and the latter as a share.
    smoothing : float
        How many rows at its parent's risk are added to each node, so that no risk is 0 or 1.
    random_state : int, RandomState or None
        The seed. The model depends neither on the number of threads nor on the order of the rows.
    settings : dict, optional
        Any further settings of the Rust learner.
    """

    trees: int = 500
    column_share: float | None = None
    row_share: float = 1.0
    max_depth: int | None = None
    min_leaf_rows: int = 1
    min_split_rows: int = 10
    min_split_share: float = 0.0
    smoothing: float = 1.0

    _learner = "forest"


@dataclass(kw_only=True, repr=False, eq=False)
class SplineLogistic(WeightedClassifier):
    """Ridge logistic regression with a restricted cubic spline for each continuous column.

    A blank gets the training median or mode, and a column with ten or more gets an indicator too.

    Parameters
    ----------
    penalty : float
        The strength of the ridge penalty, which a study file calls `lambda`.
    curve_penalty : float
        How many times harder a curve's first bend is shrunk than its line.
    knots : int
        The knots of each spline, from 3 to 10.
    random_state : int, RandomState or None
        Has no effect, since nothing is drawn at random.
    settings : dict, optional
        Any further settings of the Rust learner.
    """

    penalty: float = field(default=0.01, metadata={"key": "lambda"})
    curve_penalty: float = 4.0
    knots: int = 4

    _learner = "spline_logistic"


@dataclass(kw_only=True, repr=False, eq=False)
class AutoClassifier(Classifier):
    """A study's whole procedure: it tunes, blends and chooses by cross-validation inside `fit`.

    By default the candidates are spline logistic regression, a forest, boosted trees and a blend.
    Unlike `clinpred.run`, it neither checks the data nor validates the model.

    Parameters
    ----------
    steps, sampler, models, votes, tuning, choice, threshold : optional
        The study file's keys, such as `models=[{"learner": "elastic_net"}]`.
    random_state : int, RandomState or None
        The seed. The model does not depend on the number of threads.
    settings : dict, optional
        Any further keys of a study file that shape the model. Its cohort, validation and report
        play no part.

    Attributes
    ----------
    chosen_ : str
        The name of the candidate that was chosen.
    threshold_ : float
        The risk that the rule `threshold` gives out of fold; Youden's by default. `predict` does
        not use it.
    """

    steps: Sequence[Mapping[str, Any]] | None = None
    sampler: Mapping[str, Any] | None = None
    models: Sequence[Mapping[str, Any]] | None = None
    votes: Sequence[Mapping[str, Any]] | None = None
    tuning: Mapping[str, Any] | None = None
    choice: str | Mapping[str, Any] | None = None
    threshold: str | Mapping[str, Any] | None = None

    _learner = "procedure"

    def fit(self, X: Any, y: ArrayLike, *, patients: ArrayLike | None = None) -> Self:
        """Runs the procedure. It takes no weights.

        Parameters
        ----------
        X : array, or pandas or polars frame
            Blanks are missing values. A frame's columns of text or categories are categories.
        y : array
            Two classes, of which the one that sorts last is the event.
        patients : array, optional
            Each row's patient, if one can have several rows. The folds then keep them together.
        """
        self._learn(X, y, None, patients)
        self.chosen_, self.threshold_ = self._fitted.choice() or ("", None)
        return self
