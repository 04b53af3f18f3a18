"""Thin systems that query components, call the engine and write components back."""
