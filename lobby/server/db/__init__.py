"""The database: its tables, migrations, transactions and notifications."""
