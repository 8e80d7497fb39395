"""Accuracy and its pitfalls: the questions."""

from evalkit import Option, Question

QUESTIONS = {
    "high-accuracy": Question(
        "Three models look for card fraud, each in its own 1,000 payments. A has an accuracy of 99%, and 5 of its "
        "payments are fraud. B has 98%, with 20 frauds. C has 90%, with 300. Which model is sure to have caught some "
        "fraud?",
        [
            Option(
                "Model A.",
                "Its 10 mistakes could be all 5 frauds and 5 false alarms. Calling every payment honest would score "
                "higher.",
            ),
            Option(
                "Model B.",
                "Its 20 mistakes could be the 20 frauds. Calling every payment honest scores exactly the same.",
            ),
            Option(
                "Model C.",
                "It makes 100 mistakes, so it catches at least 200 of the 300. It has the lowest accuracy, and is the "
                "only one to beat its baseline.",
                right=True,
            ),
        ],
    ),
    "balanced-is-safe": Question(
        "Three models are tested on 100 ill patients and 100 well ones. A has 90% accuracy, and all its mistakes are "
        "misses. B has 90% too, and half its mistakes are misses. C has 80%, and no misses. A miss costs 5 and a "
        "false alarm 1. Which is cheapest?",
        [
            Option(
                "Model A.",
                "Its 20 misses cost 100, the highest bill of the three. Balance brings the baseline down to 50%, but "
                "it does not make a miss cost the same as a false alarm.",
            ),
            Option(
                "Model B.",
                "Its 10 misses and 10 false alarms cost 60. That beats A at the same accuracy, but now work out C's "
                "bill.",
            ),
            Option(
                "Model C.",
                "Its 40 false alarms cost 40, against A's 100 and B's 60. Even with balanced classes, accuracy can "
                "favour the wrong model.",
                right=True,
            ),
        ],
    ),
    "below-the-baseline": Question(
        "Among 1,000 people, a free test finds 9 of the 10 who are ill and raises 89 false alarms. A false alarm "
        "costs 1, and a miss 20. Plan A follows the test, B calls everyone well, and C calls everyone ill. Which is "
        "cheapest?",
        [
            Option(
                "Plan A.",
                "Its bill is 89 + 20 = 109, against B's 200 and C's 990, although its accuracy is below the "
                "baseline. If a miss cost only 5, B would win.",
                right=True,
            ),
            Option(
                "Plan B.",
                "It is the most accurate, at 99%, but accuracy prices both mistakes alike. Its ten misses cost 200.",
            ),
            Option("Plan C.", "It misses no one, but its 990 false alarms cost 990. Cheap mistakes add up too."),
        ],
    ),
}
