"""SHAP values."""

import copy
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from . import _foreign, _frames, _native
from ._calls import call
from ._classifier import Classifier
from ._foreign import Readable
from ._frames import Floats, Headings
from ._model import Model
from ._study import Study

# A cell takes about as long to explain as to fit so many trees on.
_COST = 1000


class Explainer:
    """Exact SHAP values, with the methods of `shap.TreeExplainer`.

    Parameters
    ----------
    model
        One of our fitted estimators, a `Study` or a `Model`; or a binary classifier or booster of
        LightGBM, XGBoost or CatBoost.
    background : array or frame, optional
        For fitted trees: the rows to compare with, which makes the values interventional. By
        default they are path-dependent, and compare with the training rows.

    Attributes
    ----------
    expected_value : float
        The average prediction, to which a row's values are added. It is set by the first call.
    scale : str
        What they add up to: `"log-odds"`, or for a forest `"risk"`. It is set by the first call.
    """

    expected_value: float
    scale: str

    def __init__(self, model: Any, background: Any = None) -> None:
        self._source = _source(model)
        self._background = background
        self._prepared: tuple[Readable, _native.Explainer] | None = None
        if isinstance(self._source, Model) and background is not None:
            raise ValueError("a saved model has its own background; leave `background` out")

    def __call__(self, X: Any) -> Any:
        """The values as a `shap.Explanation`, which `shap.plots` draws. This needs shap."""
        try:
            import shap
        except ImportError as error:
            remedy = "`pip install shap`, or get plain arrays from `Explainer.shap_values`"
            raise ImportError(f"a `shap.Explanation` needs shap; {remedy}") from error
        values, x, headings = self._explain(X)
        levels = [known for _, known in headings]
        has_labels = any(known is not None for known in levels)
        return shap.Explanation(
            values,
            base_values=np.full(len(values), self.expected_value),
            data=x,
            display_data=_frames.labelled(x, levels) if has_labels else None,
            feature_names=[name for name, _ in headings],
        )

    def shap_values(self, X: Any) -> Floats:
        """Each variable's contribution to each row's prediction."""
        return self._explain(X)[0]

    def shap_interaction_values(self, X: Any) -> Floats:
        """For fitted trees: a matrix for each row, whose lines add up to its SHAP values."""
        if isinstance(self._source, Model) or self._background is not None:
            raise ValueError("interaction values need fitted trees, and no `background`")
        readable, explainer = self._prepare(self._source, X)
        x, _ = readable.encode(X)
        return call(lambda _: explainer.interactions(x), "Explaining")

    def _explain(self, X: Any) -> tuple[Floats, Floats, Headings]:
        if isinstance(self._source, Model):
            found, (x, headings) = self._source._explain(X)
        else:
            readable, explainer = self._prepare(self._source, X)
            x, headings = readable.encode(X)
            found = call(lambda job: explainer.values(job, x), "Explaining", x.size * _COST)
        values, self.expected_value, self.scale = found
        return values, x, headings

    def _prepare(
        self, read: Callable[[Any], Readable], X: Any
    ) -> tuple[Readable, _native.Explainer]:
        if self._prepared is None or not self._prepared[0].is_final:
            readable, rows = read(X), self._background
            if rows is not None and not readable.is_final:
                raise ValueError(
                    "this model's labels come from the rows that are explained, so it cannot take "
                    "a `background`; leave it out"
                )
            background = None if rows is None else readable.encode(rows)[0]
            self._prepared = readable, _native.Explainer(readable.fit, background)
        return self._prepared


def explain(model: Any, X: Any, background: Any = None) -> Any:
    """`Explainer(model, background)(X)`: exact SHAP values that `shap.plots` draws."""
    return Explainer(model, background)(X)


def _source(model: Any) -> Model | Callable[[Any], Readable]:
    if isinstance(model, Study | Model):
        return model._final() if isinstance(model, Study) else model
    if isinstance(model, Classifier):
        check_is_fitted(model)
        # A copy, so that fitting the estimator again cannot change how rows are coded.
        fitted = copy.copy(model)
        headings = fitted._fitted.headings
        return lambda _: Readable(fitted._fitted, lambda X: (fitted._matrix(X), headings))
    if read := _foreign.reader(model):
        return read
    raise TypeError(
        f"cannot explain a {type(model).__name__}; give a model of clinpred, LightGBM, XGBoost or "
        "CatBoost, such as a search's `best_estimator_` or a pipeline's last step"
    )
