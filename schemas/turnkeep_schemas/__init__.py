"""Models, settings and errors shared by every layer. Nothing here does I/O."""
