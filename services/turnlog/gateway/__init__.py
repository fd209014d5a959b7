"""The gateway: HTTP and WebSocket for browsers. It reaches matches only through the queue."""
