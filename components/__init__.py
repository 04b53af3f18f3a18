"""Plain data attached to entities. Fields marked `init=False` are state, not content."""
