"""The window of `touchline motion edit`."""
