"""Starting things: roles in this process, child processes, and the embedded server."""
