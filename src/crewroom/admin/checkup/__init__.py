"""What `crewroom doctor` checks with a node's own settings and database. No check changes anything."""
