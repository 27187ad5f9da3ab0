"""Two-player rollback for any deterministic game."""
