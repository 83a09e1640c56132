"""The trash, and erasure that leaves nothing behind."""
