"""Entity resolution: which references mean the same entity. A wrong merge is worse than a missed one."""
