"""Runs each agent that asks for it in a Kubernetes pod of its own."""
