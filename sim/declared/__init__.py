"""Every rule that is a setting, declared once: its range, its words and when it is idle."""
