"""Events, their recurrence, and the agenda that wakes agents."""
