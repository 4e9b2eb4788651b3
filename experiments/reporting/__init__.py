"""From findings to sentences, charts and one HTML page. No statistics."""
