"""Lets `python -m smalpy` stand in for the command."""

import sys

from smalpy.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
