"""A workspace as a zip of JSON lines and files."""
