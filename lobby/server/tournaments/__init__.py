"""Tournaments. Their state is in the database, and changes under Lock.QUEUE."""
