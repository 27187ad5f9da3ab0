"""Ways to carry datagrams between two peers."""
