"""The native window around the web app, with its tray icon and notifications."""
