"""The longer parts for Windows."""
