"""The screens of a lobby. `hub` is the first, and the others open from it."""
