"""Data frames as the compiled code takes them: a matrix in which labels are codes."""

import sys
import warnings
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Levels: TypeAlias = list[str] | None
"""The label of each code of a column, or None if it holds numbers."""
Headings: TypeAlias = list[tuple[str, Levels]]

_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty"}
_EXACT_INTEGERS = 2**53


def as_pandas(data: Any) -> pd.DataFrame | None:
    """A pandas or polars frame as a pandas frame, and anything else as None."""
    if isinstance(data, pd.DataFrame):
        return data
    polars = sys.modules.get("polars")
    if polars is None or not isinstance(data, polars.DataFrame):
        return None

    # `to_pandas` would need pyarrow.
    def convert(column: Any) -> Any:
        if isinstance(column.dtype, polars.Enum):
            return pd.Categorical(column.to_list(), column.dtype.categories.to_list())
        if isinstance(column.dtype, polars.Categorical):
            return pd.Categorical(column.to_list())
        if column.dtype.is_integer() and column.has_nulls():
            return pd.array(column.to_list())
        if column.dtype.is_numeric():
            return column.to_numpy()
        return pd.Series(column.to_list(), dtype=object)

    return pd.DataFrame({column.name: convert(column) for column in data.iter_columns()})


def required(data: Any) -> pd.DataFrame:
    """Like `as_pandas`, where nothing but a frame will do."""
    if (frame := as_pandas(data)) is None:
        raise TypeError(
            f"the patients are a {type(data).__name__}; give a pandas or polars DataFrame, or the "
            "path of a file"
        )
    if frame.columns.has_duplicates:
        name = frame.columns[frame.columns.duplicated()][0]
        raise ValueError(f"two columns are called `{name}`; rename one")
    return frame


def is_numeric(column: pd.Series) -> bool:
    """Whether it holds numbers or truth values, and is not declared to be a category."""
    if column.dtype == object:
        return pd.api.types.infer_dtype(column) in _NUMBERS
    return column.dtype.kind in "biuf"


def label(value: object) -> str:
    """A level's text. A blank turns a column's integers into floats, which are the same levels."""
    is_whole = isinstance(value, float | np.floating) and float(value).is_integer()
    return str(value).removesuffix(".0") if is_whole else str(value)


def levels_of(column: pd.Series) -> list[str]:
    """The labels that occur, in an order that does not depend on that of the rows."""
    return sorted({label(value) for value in column.dropna().unique()})


def headings_of(frame: pd.DataFrame) -> Headings:
    """The columns as an estimator takes them: numbers, or else labels."""
    headings: Headings = []
    for name, column in frame.items():
        if column.dtype.kind in "mMc" or pd.api.types.infer_dtype(column).startswith("date"):
            raise TypeError(
                f"column `{name}` holds {column.dtype}, which no model takes; drop it, or derive "
                "a number from it"
            )
        headings.append((str(name), None if is_numeric(column) else levels_of(column)))
    return headings


def matrix(frame: pd.DataFrame, levels: Sequence[Levels]) -> Floats:
    """The frame with each label as its place among its column's `levels`, and blanks as NaN."""
    if all(known is None for known in levels) and all(
        isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in frame.dtypes
    ):
        return np.asarray(frame.to_numpy(np.float64))
    x = np.empty(frame.shape, order="F")
    for j, ((name, column), known) in enumerate(zip(frame.items(), levels, strict=True)):
        x[:, j] = _numbers(name, column) if known is None else _codes(name, column, known)
    return x


def labelled(x: Floats, levels: Iterable[Levels]) -> NDArray[np.object_]:
    """The inverse of `matrix`."""
    cells = x.astype(object)
    for j, known in enumerate(levels):
        if known is not None:
            codes = np.nan_to_num(x[:, j], nan=len(known)).astype(int)
            cells[:, j] = np.array([*known, np.nan], dtype=object)[codes]
    return cells


def cells(frame: pd.DataFrame) -> tuple[Floats, Headings]:
    """The cells as the frame's CSV file would hold them, for the readers to type."""
    columns = {j: _written(column) for j, (_, column) in enumerate(frame.items())}
    levels = [
        None if column.dtype == np.float64 else levels_of(column) for column in columns.values()
    ]
    names = [str(name) for name in frame.columns]
    written = pd.DataFrame(columns, index=range(len(frame)))
    return matrix(written, levels), list(zip(names, levels, strict=True))


def patient_numbers(patients: Any, rows: int) -> NDArray[np.uint32] | None:
    """Identifiers of any kind as numbers."""
    if patients is None:
        return None
    codes, _ = pd.factorize(np.asarray(patients, dtype=object).ravel())
    if len(codes) != rows or (codes < 0).any():
        raise ValueError(f"`patients` must have an identifier for each of the {rows} rows")
    return np.asarray(codes, dtype=np.uint32)


def _written(column: pd.Series) -> pd.Series:
    column = column.reset_index(drop=True)
    kind = column.dtype.kind
    if kind == "M":
        return column.dt.tz_localize(None).astype(str).where(column.notna())
    if kind == "f" and column.dtype.itemsize < 8:
        # By way of its digits, so that 36.6 does not become 36.599998.
        narrow = column.to_numpy(f"f{column.dtype.itemsize}", na_value=np.nan)
        return pd.Series(narrow.astype(str).astype(np.float64))
    if kind == "f" or (kind in "iu" and not (column.abs() > _EXACT_INTEGERS).any()):
        return pd.Series(column.to_numpy(np.float64, na_value=np.nan))
    return column


def _numbers(name: object, column: pd.Series) -> Floats:
    if not is_numeric(column) and column.notna().any():
        raise ValueError(
            f"column `{name}` holds {column.dtype}, but numbers when the model was fitted; convert "
            "it with `pandas.to_numeric`"
        )
    if column.dtype.kind not in "biuf":
        column = column.astype(object).where(column.notna(), np.nan)
    return np.asarray(column.to_numpy(np.float64, na_value=np.nan))


def _codes(name: object, column: pd.Series, levels: list[str]) -> Floats:
    codes, values = pd.factorize(column)
    known = {level: code for code, level in enumerate(levels)}
    places = np.array([*(known.get(label(value), np.nan) for value in values), np.nan])
    if np.isnan(places[:-1]).any():
        message = f"column `{name}` has levels that the model never saw; they count as missing"
        warnings.warn(message, stacklevel=2)
    # A blank has the code -1, and so the last place.
    return np.asarray(places[codes])
