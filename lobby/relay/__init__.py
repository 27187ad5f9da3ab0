"""The relay, which passes sealed packets between two peers who cannot reach each other."""
