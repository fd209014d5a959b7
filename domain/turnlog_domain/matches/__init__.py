"""The match as a kind of aggregate: all that hosting adds to the kernel's decider."""
