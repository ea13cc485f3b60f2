"""The ways in which mail comes in, and the reading of it."""
