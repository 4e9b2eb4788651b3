"""The one judge. Every status and every claim of a report comes from here."""
