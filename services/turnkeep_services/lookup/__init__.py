"""Listing and looking up what is stored."""
