"""From a connected player, through the queue, to a match and its ticket."""
