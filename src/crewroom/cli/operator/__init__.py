"""The commands that work on the database itself: backup, restore, export, key rotation and moves."""
