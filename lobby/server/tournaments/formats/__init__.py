"""Each format is a pure function from entrants and results to pairings and standings."""
