"""The window and what it shows: menus, matches and replays."""
