"""Start Touchline. This is the same program as the `touchline` command."""

from touchline.systems.app.cli.main import main

if __name__ == "__main__":
    main()
