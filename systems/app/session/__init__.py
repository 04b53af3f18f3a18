"""What goes on between people and matches, whether a window or a terminal shows it."""
