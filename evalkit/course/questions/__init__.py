"""Each lesson's `QUESTIONS`, by the names that its notebook gives to `ek.quiz`."""
