"""Trains and evaluates the small models that ship with Turnkeep. Users need none of this."""
