"""`python -m ui.cli` is `textloop`."""

from ui.cli.main import main

if __name__ == "__main__":
    main()
