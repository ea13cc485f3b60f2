"""`crewroom desktop`."""
