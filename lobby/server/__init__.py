"""The lobby's service: one node on SQLite, or many on one PostgreSQL database."""
