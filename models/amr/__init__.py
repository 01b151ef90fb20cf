"""Abstract Meaning Representation: its notation, its metric and a parser."""
