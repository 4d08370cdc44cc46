"""Results as people read them: in a terminal, as pictures, and as an HTML page."""
