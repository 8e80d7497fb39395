"""Input checks and label encoding, shared by function calls and the file reader."""
