"""How sure are we?: the questions."""

from evalkit import Option, Question

QUESTIONS = {
    "what-95-means": Question(
        "Many teams test one filter, each on 100 fresh mails, and give 95% confidence intervals. Tally A is how often "
        "a team's interval holds the filter's long-run score; B, how often it holds the next team's score; C, how "
        "often the filter is right. Which should be about 95%?",
        [
            Option(
                "Tally A.",
                "The level is the method's record over many test sets. Any one interval may miss.",
                right=True,
            ),
            Option(
                "Tally B.",
                "The interval is for the true accuracy. The next score has luck of its own, and falls outside more "
                "often than that.",
            ),
            Option(
                "Tally C.",
                "That is the accuracy. The 95% is a level that you chose, and you could choose it for any filter.",
            ),
        ],
    ),
    "higher-score": Question(
        "Three new models each beat an old one, on different test sets. A scores 91% to 90%, and the disagreements "
        "split 17 to 13. B also scores 91% to 90%, splitting 12 to 2. C leads by ten points, splitting 4 to 1. Which "
        "lead is hardest to put down to luck?",
        [
            Option(
                "Model A's.",
                "Equally good models would split 30 disagreements at least this unevenly 58% of the time: p = 0.58. "
                "That does not show that they are equal, only that this test cannot tell.",
            ),
            Option(
                "Model B's.",
                "Equally good models would split 14 disagreements this unevenly about once in 77 tries. The two scores "
                "do not show that.",
                right=True,
            ),
            Option(
                "Model C's.",
                "It is the widest lead, but it rests on five cases. Five coin flips split at least this unevenly 3 "
                "times in 8.",
            ),
        ],
    ),
    "fold-spread": Question(
        "A 10-fold run on 4,000 rows gives an accuracy of '0.82 ± 0.02', the mean and standard deviation of the "
        "folds. Rerun A uses 40 folds on the same rows. B uses 40 folds on 16,000 rows. C uses 10 folds on 16,000 "
        "rows. If the accuracy stays the same, which should about halve the 0.02?",
        [
            Option(
                "Rerun A.",
                "Smaller folds are noisier, so the spread about doubles, with the same data and model. That is why "
                "0.80 to 0.84 is not a confidence interval.",
            ),
            Option(
                "Rerun B.",
                "The mean is now better known, but the spread describes a single fold. Each still has 400 rows, so it "
                "stays about the same.",
            ),
            Option(
                "Rerun C.",
                "The spread follows a fold's size: four times the rows gives about half the noise.",
                right=True,
            ),
        ],
    ),
}
