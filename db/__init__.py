"""Storage: tables, queries, migrations and backups, on SQLite or PostgreSQL."""
