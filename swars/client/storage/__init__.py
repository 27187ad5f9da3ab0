"""A player's own files: settings, records and replays."""
