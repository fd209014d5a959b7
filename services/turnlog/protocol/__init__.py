"""The messages on the queue: their types, their validation and their schemas."""
