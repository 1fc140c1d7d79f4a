"""Saved models."""

import json
import os
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from . import _frames, _native
from ._calls import call, to_json
from ._frames import Floats, Headings


class Model:
    """A study's `model.json`, or a file that LightGBM, XGBoost or CatBoost saved.

    `levels` says what an imported model's codes stand for, in columns where its file does not.
    """

    def __init__(
        self, path: str | os.PathLike[str], *, levels: Mapping[str, Sequence[Any]] | None = None
    ) -> None:
        given = {name: list(map(_frames.label, known)) for name, known in (levels or {}).items()}
        self._model = _native.Model.load(path, given)
        self.card: dict[str, Any] = json.loads(self._model.card())
        """What it predicts, from which columns, and how well."""

    def predict(self, patients: Any, *, read: Mapping[str, Any] | None = None) -> Floats:
        """Each patient's risk, from a frame or a file whose columns are matched by name.

        `read` has the keys of a study file's `[read]`. Values that the model never saw give a
        warning, and those that it cannot score a `ValueError`.
        """
        data, options = _data(patients), to_json(read or {})
        risks, cautions = call(lambda _: self._model.predict(data, options), "Predicting")
        _warn(cautions)
        return risks

    def __repr__(self) -> str:
        return f"<clinpred.Model {self.card['name']!r}>"

    def _explain(self, patients: Any) -> tuple[tuple[Floats, float, str], tuple[Floats, Headings]]:
        data = _data(patients)
        values, variables, cautions = call(lambda _: self._model.explain(data), "Explaining")
        _warn(cautions)
        return values, variables


def _data(patients: Any) -> tuple[Floats, Headings] | str | os.PathLike[str]:
    if isinstance(patients, str | os.PathLike):
        return patients
    return _frames.cells(_frames.required(patients))


def _warn(cautions: list[str]) -> None:
    for caution in cautions:
        warnings.warn(caution, stacklevel=3)
