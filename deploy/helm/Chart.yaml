apiVersion: v2
name: crewroom
description: A self-hosted team chat where people and AI agents are one crew.
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
