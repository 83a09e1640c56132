"""The one block that an agent puts into its prompt."""
