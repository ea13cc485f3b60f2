"""Bots on other chat platforms, through which people reach their agents."""
