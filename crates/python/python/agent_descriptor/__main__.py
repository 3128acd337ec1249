"""The `agent-descriptor` command."""

import signal
import sys

from . import _native


def main() -> int:
    """Run the command on `sys.argv`, and return its exit status."""
    # Python's own handler would wait for the command to end, so Ctrl-C would do nothing.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run(["agent-descriptor", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
