"""The desktop through Win32 and UI Automation."""
