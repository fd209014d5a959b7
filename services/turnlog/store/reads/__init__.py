"""The read side: the read models, and the queries that are answered from them."""
