"""One search over messages, tasks, memory, documents and mail."""
