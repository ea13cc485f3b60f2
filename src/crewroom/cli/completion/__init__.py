"""Tab completion. A small script in each shell asks this program, so it never goes out of date."""
