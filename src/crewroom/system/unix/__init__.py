"""The longer parts for Linux and macOS."""
