"""From figures to sentences, charts and one HTML page."""
