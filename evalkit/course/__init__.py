"""The course's content, written with evalkit's public names alone, as a teacher's would be.

`lessonNN` holds a lesson's longer explorables, and the modules of that name in `exercises` and `questions` the rest.
"""
