"""A match's log: its records, the chain that links them, and the audit."""
