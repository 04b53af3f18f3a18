"""What runs in a tick. The application that shows it is in `app`."""
