"""A parsed sentence as clauses, phrases and what they refer to."""
