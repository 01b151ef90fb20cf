"""`make bench`: Textloop beside what users would pick instead."""
