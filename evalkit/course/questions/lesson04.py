"""Cross-validation: the questions."""

from evalkit import Option, Question

QUESTIONS = {
    "why-ten-splits": Question(
        "You have 100 rows. Plan A draws ten independent 90/10 splits. B tries every possible 90/10 split. C "
        "shuffles before each of ten rounds, and tests the next block of ten. D shuffles once, and tests each block "
        "of ten in turn. Which is sure to test every row exactly once?",
        [
            Option(
                "Plan A.",
                "Ten independent splits test some rows several times, and about a third of the rows not at all.",
            ),
            Option(
                "Plan B.",
                "There are trillions of possible splits, and each row is tested in a tenth of them. Cross-validation "
                "picks just ten.",
            ),
            Option(
                "Plan C.",
                "Each new shuffle can put any row in the next block, so these are ten independent splits again.",
            ),
            Option(
                "Plan D.",
                "This is 10-fold cross-validation. Its test sets share no rows, and together hold all 100.",
                right=True,
            ),
        ],
    ),
    "sorted-rows": Question(
        "A file lists 100 cats, then 100 dogs, then 100 foxes. You cut it into 3 folds without shuffling, and "
        "cross-validate a good model. How many of the animals does it get right?",
        [
            Option(
                "Nearly all of them.",
                "Every row is tested once, but order decides which rows share a fold. Here each fold is one whole "
                "class.",
            ),
            Option(
                "Two thirds of them.", "Each model learns two of the three classes, but it is not tested on those two."
            ),
            Option(
                "One third of them.",
                "Guessing would do that well. A model that has seen only dogs and foxes will never even guess 'cat'.",
            ),
            Option(
                "Not a single one of them.", "Each model is tested on the one class that it has never seen.", right=True
            ),
        ],
    ),
    "mean-or-pooled": Question(
        "You work out accuracy and precision twice: by averaging over folds of equal size, and by pooling the folds. "
        "Which of the two scores is sure to come out the same both ways?",
        [
            Option(
                "Accuracy alone.",
                "It divides by the size of the fold, which is the same every time. Precision divides by a number that "
                "varies.",
                right=True,
            ),
            Option("Precision alone.", "It divides by the number of cases flagged, which differs from fold to fold."),
            Option(
                "Both of them.",
                "The predictions are the same, but a mean of fractions need not equal the fraction of the totals, "
                "as the three F1 scores showed.",
            ),
            Option(
                "Neither of them.",
                "When every fraction has the same number underneath, their mean is the fraction of the totals. For "
                "which score is that so?",
            ),
        ],
    ),
    "model-to-ship": Question(
        "Five folds score 84, 88, 96, 86 and 86 out of 100. A sixth model, trained on all the rows, scores 93 on "
        "those rows. Which model do you ship, and what score do you report?",
        [
            Option(
                "Ship the third, and report 96.",
                "The best of five scores is partly luck. That fold may simply have held the easiest rows.",
            ),
            Option(
                "Ship the third, and report 88.",
                "The right score, but that model may just have had the easiest test, and it has learned from only "
                "four fifths of the rows.",
            ),
            Option(
                "Ship the sixth, and report 88.",
                "It has the most data to learn from, and the mean of the folds estimates how well the method does.",
                right=True,
            ),
            Option(
                "Ship the sixth, and report 93.", "The right model, but that is a training score, which rewards memory."
            ),
        ],
    ),
}
