"""American-football coverage."""
