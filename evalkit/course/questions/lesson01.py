"""The confusion matrix: the questions."""

from evalkit import Option, Question

QUESTIONS = {
    "positive": Question(
        "A test looks for a disease, and says that a healthy person has it. With the disease as the positive class, "
        "what is that?",
        [
            Option(
                "A true positive.",
                "Being healthy is good news, but positive does not mean good. It names the class being looked for, "
                "and this test was wrong.",
            ),
            Option("A false positive.", "The test said positive, and that was false.", right=True),
            Option(
                "A true negative.", "The person is actually negative, but 'true' would mean that the test said so too."
            ),
            Option(
                "A false negative.",
                "The second word is what the test said, not what the person is. The test said positive.",
            ),
        ],
    ),
    "top-left": Question(
        "A report shows a two-by-two confusion matrix with no names on its axes. You know only that both axes list "
        "the classes in the same order. What is the top left cell sure to count?",
        [
            Option(
                "Positive cases.",
                "TP is top left only if the positive class is listed first. With labels 0 and 1 in sorted order, it "
                "is not.",
            ),
            Option(
                "Negative cases.",
                "TN is top left in this lesson only because 'not spam' sorts before 'spam'. Many books put the "
                "positive first.",
            ),
            Option(
                "Right answers.",
                "Its row and its column are the same class. Whether they are TP or TN you cannot tell, so ask for the "
                "axis names.",
                right=True,
            ),
            Option(
                "Wrong answers.",
                "Mistakes lie where the row's class differs from the column's. At the top left, both are the first "
                "class.",
            ),
        ],
    ),
    "switch-positive": Question(
        "With spam as the positive class a filter has 3 false positives and 2 false negatives. You make 'not spam' "
        "the positive class. How many false positives are there now?",
        [
            Option("2", "The 2 spam mails that were predicted 'not spam' are now wrongly called positive.", right=True),
            Option(
                "3",
                "The filter and its mistakes are the same, but their names are not. Those 3 are now false negatives.",
            ),
            Option("5", "That is all the mistakes. Only those predicted 'not spam' are now false positives."),
        ],
    ),
}
