"""Notices that a later claim outdates an earlier one, where no slot rule can tell."""
