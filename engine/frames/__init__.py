"""Content files: inheritance, parts, parameters and validation."""
