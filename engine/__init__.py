"""The runtime and its algorithms. It knows no game and opens no window."""
