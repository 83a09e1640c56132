"""Reading files of turns."""
