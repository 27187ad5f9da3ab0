"""What runs a match. Each way to have one has a driver, and they share these parts."""
