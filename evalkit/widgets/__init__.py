"""The quiz, practice and upload widgets, and the functions that a notebook calls to show them."""
