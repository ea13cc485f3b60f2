"""QQ's official bots (API v2): a WebSocket brings private messages in, and HTTP takes replies out."""
