"""Live matches: players stream their commands, and viewers are sent a growing replay."""
