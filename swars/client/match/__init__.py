"""A match as the rest of the client sees it: the request, the snapshots and the report."""
