"""The few screens that only a page has."""
