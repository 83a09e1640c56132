"""Benchmarks. Each starts a system of its own; docs/benchmarks.md gives the commands."""
