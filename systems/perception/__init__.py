"""What each actor knows of the match."""
