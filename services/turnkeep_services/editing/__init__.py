"""What callers decide by hand. Each is recorded as a verdict, and the usual derivation does the rest."""
