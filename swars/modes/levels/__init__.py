"""Reading levels, whether from a player's file or from an opponent's rules. Only ever as data."""
