"""iCalendar files (RFC 5545): import, export and the subscription feed."""
