"""Export and import: a user's memory as one envelope, and back."""
