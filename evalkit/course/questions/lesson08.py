"""Leakage: the questions."""

from evalkit import Option, Question

QUESTIONS = {
    "safe-before-the-split": Question(
        "You do four things to a whole table before splitting it. Step A divides each weight by that person's height. "
        "B fills gaps with zero. C turns inches into centimetres. D divides each age by the largest. Which step can "
        "leak?",
        [
            Option(
                "Step A.",
                "The rule is fixed in advance and uses one row at a time, so it carries nothing from one row to "
                "another.",
            ),
            Option(
                "Step B.",
                "A zero is learned from no row. Filling gaps with the column's mean would leak, since test rows help "
                "to make that mean.",
            ),
            Option("Step C.", "It rescales a whole column, but by a number that was known before you saw any data."),
            Option(
                "Step D.",
                "The largest may be in a test row, which then shapes every training row. Use the largest training age.",
                right=True,
            ),
        ],
    ),
    "random-split-of-scans": Question(
        "Three teams split their scans at random. A has one scan from each of 500 patients. B has ten from each of "
        "2,000. C has ten from each of 500, and many splits give much the same score. Whose split is a fair test for "
        "new patients?",
        [
            Option(
                "Team A's.",
                "With one scan each, no patient can be on both sides. The others must split by patient.",
                right=True,
            ),
            Option(
                "Team B's.",
                "More data does not close a leak. Nearly every tested patient is in the training data too, and "
                "recognising the patient may be enough to score well.",
            ),
            Option(
                "Team C's.", "Every one of those splits has patients on both sides, so they can agree and all be wrong."
            ),
        ],
    ),
    "best-tuning-score": Question(
        "You cross-validate 200 settings of a model. Some are better than others, and every score holds some luck. "
        "The mean score is 85% and the best is 91%. On average, what will the winner score on new data?",
        [
            Option(
                "Less than 85%.",
                "Its luck will be gone, but will not turn against it. There is no reason to expect it to do worse "
                "than a typical setting.",
            ),
            Option(
                "The mean, 85%.",
                "That holds for coin-flippers, who are all alike. These settings differ, so the winner is likely to "
                "be better than the average.",
            ),
            Option(
                "Part way to 91%.",
                "The winner is likely to be both good and lucky, and only the first lasts. Measure it on rows that "
                "took no part in the choice.",
                right=True,
            ),
            Option(
                "The full 91%.",
                "Each cross-validated score was fair until you chose among them. The highest of 200 tends to have "
                "luck on its side.",
            ),
        ],
    ),
}
