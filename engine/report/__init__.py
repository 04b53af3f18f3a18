"""The likeness report: people beside their clones, on one page."""
