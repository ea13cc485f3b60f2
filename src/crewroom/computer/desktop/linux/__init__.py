"""The desktop through X11 and AT-SPI."""
