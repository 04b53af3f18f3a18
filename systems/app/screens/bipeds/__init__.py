"""The screens for simulated bodies."""
