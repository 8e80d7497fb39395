"""Tables and HTML templates with which results display themselves."""
