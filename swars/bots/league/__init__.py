"""Every bot in a folder against every other."""
