"""Thresholds and costs: the questions."""

from evalkit import Option, Question

QUESTIONS = {
    "raising-the-threshold": Question(
        "From the highest score to the lowest, five mails are: spam, wanted, wanted, wanted, spam. A filter blocks "
        "all five. You raise its threshold so that it blocks one mail fewer at each step. Which step lowers its "
        "precision?",
        [
            Option(
                "From 5 blocked to 4.",
                "The mail let through is spam, so precision falls from 2/5 to 1/4. A higher threshold can move "
                "precision either way.",
                right=True,
            ),
            Option(
                "From 4 blocked to 3.",
                "That removes a false alarm, so precision rises from 1/4 to 1/3. Look for a step that removes a catch.",
            ),
            Option(
                "From 3 blocked to 2.",
                "The mail let through is wanted, so precision rises from 1/3 to 1/2. It does not rise at every step, "
                "though.",
            ),
            Option(
                "From 2 blocked to 1.",
                "That leaves only spam blocked, so precision rises from 1/2 to 1. The lowest scores are let through "
                "first.",
            ),
        ],
    ),
    "when-a-half-is-right": Question(
        "A filter gives true probabilities. Inbox A is half spam, and a false alarm costs four misses. B is a tenth "
        "spam, with equal costs. C is a fifth spam, and a miss costs four false alarms. Where is 0.5 the cheapest "
        "threshold?",
        [
            Option(
                "In inbox A.",
                "Equal classes do not make equal costs. Here blocking pays only when spam is over four times as "
                "likely as wanted mail.",
            ),
            Option(
                "In inbox B.",
                "A half is right when both mistakes cost the same. True probabilities already allow for how rare spam "
                "is.",
                right=True,
            ),
            Option(
                "In inbox C.",
                "The rarity of spam does not cancel its cost, since the probabilities already allow for it. Here "
                "blocking pays from one chance in five.",
            ),
        ],
    ),
    "tuned-on-the-test-data": Question(
        "You try 100 thresholds on test data that the model never trained on, and report the lowest cost. As a "
        "forecast for as many new mails, what is that figure likely to be?",
        [
            Option(
                "On the low side.",
                "The winner was partly lucky on those mails, and its luck does not carry over. Choose on validation "
                "data.",
                right=True,
            ),
            Option(
                "On the mark.",
                "The weights did not learn from the test data, but the threshold did, and it is part of the filter.",
            ),
            Option(
                "On the high side.",
                "New mails are unlikely to cost less. The threshold is the best for those particular mails, and "
                "nothing has fitted it to the new ones.",
            ),
        ],
    ),
    "accurate-so-calibrated": Question(
        "You check three filters on held-out mail. A is 95% accurate, and of 200 mails that it scored near 0.99, 160 "
        "were spam. B is 95% accurate, and of 200 near 0.5, 170 were spam. C is right on 3 mails in 4, and of 200 "
        "near 0.5, 98 were spam. Which looks calibrated at the score you checked?",
        [
            Option(
                "Filter A.",
                "A calibrated 0.99 would mean that 99% of those mails are spam, or about 198. This filter is "
                "accurate, and yet too sure of itself.",
            ),
            Option(
                "Filter B.",
                "A calibrated 0.5 would mean about 100 spam mails in the 200. A score that is too modest is off the "
                "mark too.",
            ),
            Option(
                "Filter C.",
                "About half were spam, as the score says. Accuracy does not tell you that.",
                right=True,
            ),
        ],
    ),
}
