"""`touchline motion`."""


def motion() -> None:
    raise NotImplementedError
