"""Precision, recall and F1: the questions."""

from evalkit import Option, Question

QUESTIONS = {
    "nothing-flagged": Question(
        "On Monday 3 spam mails arrive, and a filter flags nothing. On Tuesday no spam arrives, and it flags 2 mails. "
        "On Friday no spam arrives, and it flags nothing. On which day is its precision 0?",
        [
            Option(
                "On Monday.",
                "Recall is a true 0 that day: 0 out of 3 spam mails. With no alarms, precision is 0/0, which is "
                "undefined.",
            ),
            Option(
                "On Tuesday.",
                "It raised 2 alarms and both were false. On the other days there were no alarms to judge, so "
                "precision is undefined.",
                right=True,
            ),
            Option(
                "On Friday.",
                "With no alarms and no spam, precision and recall are both 0/0. That is not 0: the filter made no "
                "mistake.",
            ),
        ],
    ),
    "advertised-precision": Question(
        "A filter has a precision of 95% on mail that is half spam. In your inbox nine mails in ten are spam. Both "
        "your spam and your wanted mail are like those in the test. What precision should you expect?",
        [
            Option(
                "Higher than 95%.",
                "There is more spam to catch, and less wanted mail to flag by mistake. In an inbox with little spam, "
                "precision would fall.",
                right=True,
            ),
            Option(
                "The same 95%.",
                "It is the same filter, so recall and specificity should carry over. Precision also depends on the "
                "mix of classes.",
            ),
            Option(
                "Lower than 95%.",
                "More spam means more misses, but precision does not count misses. It is the catches that grow.",
            ),
        ],
    ),
    "f1-other-class": Question(
        "In the order TP, FP, FN, TN, filter A has the counts 1, 3, 2, 994. B has 40, 5, 5, 10, and C has 30, 8, 2, "
        "30. You score the same predictions with the other class as positive. Which filter keeps its F1?",
        [
            Option(
                "Filter A.",
                "These are the thousand mails. The mistakes are the same, but the 994 are now true positives, and F1 "
                "goes from 0.286 to 0.997.",
            ),
            Option(
                "Filter B.",
                "Its FP and FN are equal, but F1 uses only their sum anyway. TP goes from 40 to 10, so F1 falls.",
            ),
            Option(
                "Filter C.",
                "TP and TN swap, and only here are they equal. Usually one matrix has a different F1 for each class, "
                "so name the positive one.",
                right=True,
            ),
        ],
    ),
    "baseline": Question(
        "Classifier A has an F1 of 0.9 on data in which 9 cases in 10 are positive. B has 0.8 where half are "
        "positive. C has 0.5 where 4 in 10 are positive. Which has a higher F1 than flagging everything in its own "
        "data?",
        [
            Option(
                "Classifier A.",
                "Flagging everything has an F1 of 0.947 there. No level of F1 is good on every problem.",
            ),
            Option(
                "Classifier B.",
                "Flagging everything has precision 1/2 and recall 1, so its F1 is 2/3. A scores more than B, yet "
                "falls short of its own baseline.",
                right=True,
            ),
            Option(
                "Classifier C.",
                "Its F1 is above the prevalence, but that is only the baseline's precision. With its recall of 1, "
                "flagging everything has an F1 of 4/7.",
            ),
        ],
    ),
}
