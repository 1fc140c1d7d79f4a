"""The `clinpred` command."""

import signal
import sys

from . import _native


def main() -> None:
    # Python's own handler would run only once the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(0 if _native.command(["clinpred", *sys.argv[1:]]) else 1)


if __name__ == "__main__":
    main()
