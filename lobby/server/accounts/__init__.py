"""Who a player is: names, passwords and tokens."""
