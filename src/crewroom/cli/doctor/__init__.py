"""`crewroom doctor`: finds what is wrong with an installation, says how to fix it, and changes nothing."""
