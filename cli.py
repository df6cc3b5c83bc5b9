"""Runs the `envgen` command from a checkout."""

from envgen.cli import main

if __name__ == "__main__":
    main()
