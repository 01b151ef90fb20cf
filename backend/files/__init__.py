"""Reading the files that people save, and writing tables back."""
