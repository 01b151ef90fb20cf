"""Training the parser. Serving imports nothing from here."""
