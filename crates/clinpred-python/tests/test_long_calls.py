import io
import signal
import sys
import threading

import pytest

import clinpred

MODELS = [{"learner": "boost", "settings": {"trees": 1_000_000}, "space": {}}]


class Impatient(io.StringIO):
    """A terminal whose user presses Ctrl+C on seeing some words."""

    def __init__(self, awaited):
        super().__init__()
        self.awaited = awaited

    def isatty(self):
        return True

    def write(self, text):
        written = super().write(text)
        if self.awaited in text:
            signal.raise_signal(signal.SIGINT)
        return written


@pytest.mark.parametrize(
    ("work", "shown"),
    [
        (lambda X, y, _: clinpred.BoostClassifier(trees=1_000_000).fit(X, y), "/1000000"),
        (lambda X, y, _: clinpred.AutoClassifier(models=MODELS).fit(X, y), "Fitting"),
        (
            lambda X, y, out: clinpred.run(
                X.assign(y=y),
                "y",
                out=out,
                models=[{"learner": "boost", "space": {}}],
                validation={"repeats": 200},
            ),
            "cross-validation",
        ),
    ],
)
def test_long_work_shows_progress_and_stops_on_ctrl_c(work, shown, X, y, tmp_path, monkeypatch):
    # Progress is written by this thread, which could not run if the work held the GIL.
    monkeypatch.setattr(sys, "stderr", Impatient(shown))
    with pytest.raises(KeyboardInterrupt):
        work(X, y, tmp_path / "out")

    for worker in threading.enumerate():
        if worker.name == "clinpred":
            worker.join(20)
            assert not worker.is_alive()
    assert not list(tmp_path.iterdir())
