"""Memory at a glance: the synopsis, the index, and the ways from one node to the next."""
