"""From content files to scenes: inheritance, parts, parameters and validation."""
