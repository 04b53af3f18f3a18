"""`touchline compare`."""


def compare() -> None:
    raise NotImplementedError
