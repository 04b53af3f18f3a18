"""The screens for directing in English."""
