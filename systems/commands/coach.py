"""`touchline coach`."""


def coach() -> None:
    raise NotImplementedError
