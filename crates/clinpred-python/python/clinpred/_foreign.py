"""Fitted LightGBM, XGBoost and CatBoost objects as our trees."""

import json
import re
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from . import _frames, _native
from ._classifier import as_matrix
from ._frames import Floats, Headings

_UNNAMED = re.compile(r"(Column_|f)?\d+")


@dataclass(frozen=True)
class Readable:
    """A model that we can explain, and how rows become its matrix."""

    fit: _native.Fit
    encode: Callable[[Any], tuple[Floats, Headings]]
    is_final: bool = True
    """False if it took its labels from some rows, and so must be read again for others."""


def reader(model: Any) -> Callable[[Any], Readable] | None:
    """What reads the model, given any rows that it is to explain, if it is of these libraries."""
    for name, classes, read in (
        ("lightgbm", ("Booster", "LGBMModel"), _lightgbm),
        ("xgboost", ("Booster", "XGBModel"), _xgboost),
        ("catboost", ("CatBoost",), _catboost),
    ):
        # A library that has not been imported cannot have made the model.
        library = sys.modules.get(name)
        if library and isinstance(model, tuple(getattr(library, kind) for kind in classes)):
            return lambda X: read(library, model, X)
    return None


def _lightgbm(lightgbm: Any, model: Any, _: Any) -> Readable:
    booster = model if isinstance(model, lightgbm.Booster) else model.booster_
    # Its lists of levels have no names. LightGBM deals them out to a frame's categories in order.
    fit, _ = _native.read_trees(booster.model_to_string().split("\npandas_categorical:")[0], None)
    lists = [list(map(_frames.label, levels)) for levels in booster.pandas_categorical or []]
    names = [name for name, _ in fit.headings]

    def encode(X: Any) -> tuple[Floats, Headings]:
        if (frame := _aligned(X, names)) is None:
            return as_matrix(X), fit.headings
        labelled = [not _frames.is_numeric(column) for _, column in frame.items()]
        if sum(labelled) != len(lists):
            raise ValueError(
                f"the model was fitted on {len(lists)} categories and these rows have "
                f"{sum(labelled)}; give each column the dtype that it had in training"
            )
        dealt = iter(lists)
        return _encoded(frame, [next(dealt) if has_labels else None for has_labels in labelled])

    return Readable(fit, encode)


def _xgboost(xgboost: Any, model: Any, X: Any) -> Readable:
    booster, missing = model, np.nan
    if isinstance(model, xgboost.XGBModel):
        booster, missing = model.get_booster(), np.nan if model.missing is None else model.missing
        if (best := booster.attr("best_iteration")) is not None:
            booster = booster[: int(best) + 1]
    text = booster.save_raw("json").decode()
    fit, lacking = _native.read_trees(text, None)
    names = [name for name, _ in fit.headings]
    if lacking and (rows := _aligned(X, names)) is not None:
        # Without saved labels, XGBoost itself goes by the frame's codes.
        columns = {name: rows.iloc[:, names.index(name)].astype("category") for name in lacking}
        levels = {name: list(map(_frames.label, c.cat.categories)) for name, c in columns.items()}
        fit, _ = _native.read_trees(text, levels)
    headings = fit.headings

    def encode(X: Any) -> tuple[Floats, Headings]:
        if (frame := _aligned(X, names)) is None:
            x, described = as_matrix(X), headings
        else:
            x, described = _encoded(frame, [levels for _, levels in headings])
        if not np.isnan(missing):
            x = np.where(x.astype(np.float32) == np.float32(missing), np.nan, x)
        return x, described

    return Readable(fit, encode, is_final=not lacking)


def _catboost(catboost: Any, model: Any, X: Any) -> Readable:
    categories, names = model.get_cat_feature_indices(), list(model.feature_names_ or [])

    def framed(X: Any) -> pd.DataFrame | None:
        frame = _aligned(X, names)
        return pd.DataFrame(X, columns=names) if frame is None and categories else frame

    # It keeps only hashes of its labels, and finds the labels again in a pool of rows.
    pool = catboost.Pool(framed(X), cat_features=categories) if categories else None
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "model.json")
        model.save_model(str(file), "json", pool=pool)
        text = file.read_text(encoding="utf-8")
    fit, _ = _native.read_trees(_with_every_label(text) if categories else text, None)
    headings = fit.headings

    def encode(X: Any) -> tuple[Floats, Headings]:
        if (frame := framed(X)) is None:
            return as_matrix(X), headings
        return _encoded(frame, [levels for _, levels in headings])

    return Readable(fit, encode, is_final=not categories)


def _with_every_label(text: str) -> str:
    """CatBoost's file with a label that no row has for each tested hash that the pool lacked."""
    model = json.loads(text)
    features = model["features_info"]
    labels = features.setdefault("cat_features_hash", [])
    # Hashes have 32 bits, and are written with or without a sign.
    tested = {h % 2**32 for f in features["categorical_features"] for h in f.get("values", ())}
    lacking = tested - {label["hash"] % 2**32 for label in labels}
    labels += [{"hash": h, "value": f"\0{h}"} for h in sorted(lacking)]
    return json.dumps(model)


def _aligned(X: Any, names: list[str]) -> pd.DataFrame | None:
    """A frame's columns in the model's order, or None for an array."""
    if (frame := _frames.as_pandas(X)) is None:
        return None
    # LightGBM saves a space as an underscore.
    places = {str(name).replace(" ", "_"): j for j, name in enumerate(frame.columns)}
    places |= {str(name): j for j, name in enumerate(frame.columns)}
    absent = [name for name in names if name not in places]
    if not absent:
        return frame.iloc[:, [places[name] for name in names]]
    if all(map(_UNNAMED.fullmatch, names)) and len(names) == frame.shape[1]:
        return frame
    raise ValueError(f"there is no column `{absent[0]}`; give those that the model was fitted on")


def _encoded(frame: pd.DataFrame, levels: list[_frames.Levels]) -> tuple[Floats, Headings]:
    return _frames.matrix(frame, levels), list(zip(map(str, frame.columns), levels, strict=True))
