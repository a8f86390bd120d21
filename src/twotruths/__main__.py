"""`python -m twotruths`."""

from twotruths.cli.main import main

if __name__ == "__main__":
    main()
