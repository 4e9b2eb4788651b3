"""What a verdict asks the planner for, and in what order."""
