"""One module a command. Heavy imports wait inside each, so that `--help` is quick."""
