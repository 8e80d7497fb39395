"""Your own model: the questions."""

from evalkit import Option, Question

QUESTIONS = {
    "no-pitfall": Question(
        "Four files of predictions each have one flaw. In A, some test cases were trained on. In B, the model only "
        "guesses. In C, the cases are untypical. In D, the threshold was tuned on the test cases. Which flaw would "
        "'No pitfall found' rule out?",
        [
            Option(
                "The flaw in A.",
                "A leak need leave no mark in a file of predictions. Usually it just makes the results look better.",
            ),
            Option(
                "The flaw in B.",
                "The report checks that. It sees your columns, but not how they were made.",
                right=True,
            ),
            Option(
                "The flaw in C.", "The report sees only the test cases, and cannot know what the model will meet later."
            ),
            Option(
                "The flaw in D.", "The file holds the predictions, but no record of how their threshold was chosen."
            ),
        ],
    ),
    "referee-first": Question(
        "The fraud claim's authors offer four follow-ups. A scores their winner on the next year's payments. B "
        "reports the best of all 20 models on that year. C finds the winner's ROC AUC on the old test set. D does so "
        "after oversampling the frauds. Which score is most believable?",
        [
            Option(
                "Follow-up A.",
                "Fresh cases remove the luck of choosing, and more frauds narrow the intervals.",
                right=True,
            ),
            Option(
                "Follow-up B.", "The cases are fresh, but picking the best on them brings the luck of choosing back."
            ),
            Option(
                "Follow-up C.",
                "Any metric on those 400 payments inherits both faults: 12 frauds, and a model chosen for suiting "
                "them.",
            ),
            Option(
                "Follow-up D.", "Copies of the 12 frauds add no information, and they make the intervals too narrow."
            ),
        ],
    ),
    "slider-threshold": Question(
        "Three readers have two held-out files, and tune the threshold for F1. A tunes and reports on the first file. "
        "B tunes on the first and reports on the second. C tunes on both and reports on the second. Whose F1 is fair?",
        [
            Option(
                "Reader A's.",
                "The model was not retrained, but the threshold is part of the classifier. It was chosen to suit "
                "these cases, so their F1 is likely to flatter it.",
            ),
            Option(
                "Reader B's.",
                "The first file served as validation data, and the second played no part in the choice.",
                right=True,
            ),
            Option(
                "Reader C's.", "The second file helped to choose the threshold, so some of its luck is in the figure."
            ),
        ],
    ),
}
