"""Figures, which a notebook shows."""

import base64
import os
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Figure:
    """A figure as SVG. A notebook draws it."""

    svg: str = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the SVG file."""
        if Path(path).suffix.lower() != ".svg":
            raise ValueError(f"{path}: a figure is saved as SVG, so end its name with .svg")
        Path(path).write_text(self.svg, encoding="utf-8")

    def _repr_html_(self) -> str:
        # As an image, its ids and styles cannot clash with those of other figures on the page.
        data = base64.b64encode(self.svg.encode()).decode()
        return f'<img alt="Figure" style="max-width:100%" src="data:image/svg+xml;base64,{data}">'
