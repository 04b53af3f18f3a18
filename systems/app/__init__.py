"""The application: commands, screens, the motion editor, drawing and devices."""
