"""What admins and the operator see and decide: the audit log, the waitlist, queues and every workspace."""
