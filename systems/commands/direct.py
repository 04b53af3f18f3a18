"""`touchline direct`."""


def direct() -> None:
    raise NotImplementedError
