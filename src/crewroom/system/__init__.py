"""All that differs between Linux, macOS and Windows. Import the modules here, not those in its folders."""
