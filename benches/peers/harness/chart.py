"""Draws each case's ratio to its fastest peer. The rows come on standard input."""

import json
import sys

import matplotlib.pyplot as plt
import pandas as pd

TITLES = {
    "boost": "Boosting",
    "styles": "gbm and ordered boosting",
    "shap": "TreeSHAP and prediction",
    "study": "Whole studies",
    "forest": "Forests and CART",
    "models": "Other learners",
    "tune": "Tuning",
    "select": "Predictor selection",
    "prep": "Imputation and SMOTE",
    "metrics": "Metrics",
    "stats": "Classical statistics",
    "io": "Reading files",
}


def draw(rows: pd.DataFrame, file: str) -> None:
    ratios = rows.groupby(["group", "case", "threads"])["ratio"].min()
    groups = [group for group in TITLES if group in ratios.index]
    plt.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "", "font.family": "sans-serif"}
    figure, axes = plt.subplots(figsize=(8, 1 + 0.3 * len(groups)), layout="constrained")
    for line, group in enumerate(groups):
        axes.plot(ratios[group], [line] * len(ratios[group]), "o", color="#0072b2", alpha=0.55)
    axes.axvline(1, color="black", linewidth=1)
    axes.set(xscale="log", xlabel="Times as fast as the fastest peer; a dot for each case")
    axes.xaxis.set_major_formatter("{x:g}x")
    axes.set_yticks(range(len(groups)), [TITLES[group] for group in groups])
    axes.invert_yaxis()
    axes.grid(color="0.9")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(file, metadata={"Date": None})


if __name__ == "__main__":
    draw(pd.DataFrame(json.load(sys.stdin)), sys.argv[1])
