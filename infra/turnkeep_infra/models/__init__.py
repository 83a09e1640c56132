"""The embedders and the English parser. Their libraries load only where they are used."""
