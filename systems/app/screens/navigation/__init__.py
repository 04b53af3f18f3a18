"""The screens for characters that find their way by sight."""
