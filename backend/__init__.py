"""What the app does: running systems, studies, quality checks, statistics, reports, reading files."""
