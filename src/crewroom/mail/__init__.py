"""Agents' mailboxes: mail in, drafts, and mail out."""
