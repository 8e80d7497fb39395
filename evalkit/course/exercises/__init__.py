"""Each lesson's `EXERCISES`, by the names that its notebook gives to `ek.check`."""
