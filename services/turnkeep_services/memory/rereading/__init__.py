"""Reading a stored turn again: which new claim takes the place of which old one, and what stays as it is."""
