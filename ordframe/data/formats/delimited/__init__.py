"""CSV and its kin. Their cells are only text, so the layout and the types are worked out."""
