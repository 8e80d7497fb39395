"""Select a course's files, copy them to a learner's directory, and merge corrections without losing any work."""
