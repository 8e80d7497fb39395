from tests.exercises.helpers import create_learner_directory  # noqa: F401
