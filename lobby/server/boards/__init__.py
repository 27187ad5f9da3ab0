"""Ratings, scores and ranks, and what anybody may read of players and matches."""
