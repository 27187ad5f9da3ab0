"""What `import netcode` offers to a game of somebody else's: `connect`, `check` and `play_back`."""
