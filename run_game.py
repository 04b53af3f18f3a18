"""Start Touchline. This is the same program as the `touchline` command."""

if __name__ == "__main__":
    try:
        from touchline.systems.app.cli.main import main
    except KeyboardInterrupt:
        raise SystemExit(130) from None  # as `main` does
    main()
