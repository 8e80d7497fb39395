"""The report on a set of predictions: its metrics, its verdict, its pitfalls, and their text and HTML."""
