"""What a host runs: the server itself, backups and moderation."""
