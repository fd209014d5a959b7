"""The aggregate host: one way to load, decide, remember, roll back, append, push and wake.

It knows aggregates only by the contract in `turnlog_domain.aggregates`. The worker uses it to
decide commands, and the query side to answer for what is archived or long.
"""
