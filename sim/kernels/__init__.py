"""The rules as compiled functions over records. Private: they check nothing."""
