"""From a table of patients to a validated, explained risk model.

`run` does a whole study, and `load` reads one again. The classifiers are scikit-learn estimators,
`Explainer` gives SHAP values, and `metrics`, `calibration` and `decision_curve` judge risks.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ._native import __version__

__all__ = [
    "AucDifference",
    "AutoClassifier",
    "BoostClassifier",
    "Calibration",
    "DecisionCurve",
    "Estimate",
    "Explainer",
    "Figure",
    "ForestClassifier",
    "Model",
    "SplineLogistic",
    "Study",
    "__version__",
    "auc",
    "calibration",
    "compare_aucs",
    "decision_curve",
    "demo_cohort",
    "explain",
    "load",
    "metrics",
    "run",
]

if TYPE_CHECKING:
    from ._estimators import AutoClassifier, BoostClassifier, ForestClassifier, SplineLogistic
    from ._explain import Explainer, explain
    from ._figure import Figure
    from ._metrics import (
        AucDifference,
        Calibration,
        DecisionCurve,
        Estimate,
        auc,
        calibration,
        compare_aucs,
        decision_curve,
        metrics,
    )
    from ._model import Model
    from ._study import Study, demo_cohort, load, run
else:
    # pandas and scikit-learn take a second to import, and the command needs neither.
    def __getattr__(name: str) -> object:
        if name in __all__:
            for module in ("_metrics", "_study", "_estimators", "_explain"):
                if name in (found := vars(import_module(f".{module}", __name__))):
                    globals()[name] = found[name]
                    return found[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
