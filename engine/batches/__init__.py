"""Many matches: on other processes or machines, resumably, and as tournaments."""
