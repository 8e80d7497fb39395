"""ROC and precision-recall curves: the questions."""

from evalkit import Option, Question

QUESTIONS = {
    "auc-below-half": Question(
        "On a large test set, filter A has an AUC of 0.1, B has 0.5, and C has 0.8. You may use each filter's scores "
        "as they are, or in reverse order. Which filter can give you the best ranking?",
        [
            Option(
                "Filter A.",
                "Nine pairs in ten are the wrong way round, so reversed it has an AUC of 0.9. Check whether its "
                "classes are swapped.",
                right=True,
            ),
            Option(
                "Filter B.",
                "Half of its pairs are in the right order, whichever way you read it. That is what guessing scores.",
            ),
            Option(
                "Filter C.",
                "It is the best as they stand. But 0.5 is not the floor, and a filter far below it says a great deal, "
                "backwards.",
            ),
        ],
    ),
    "auc-from-labels": Question(
        "A model's scores have an AUC of 0.70. At its threshold it catches 9 of 25 spam mails and delivers all 775 "
        "wanted mails. A script passes the output of `model.predict(X)` to an AUC function. What does it get?",
        [
            Option(
                "0.68",
                "Labels give one point, and the area is the balanced accuracy: the mean of 9/25 and 1. For a curve, "
                "pass the positive class's column of `predict_proba`.",
                right=True,
            ),
            Option(
                "0.70",
                "That needs the scores. The labels keep only which side of the threshold each score fell, and the "
                "rest of the order is lost.",
            ),
            Option(
                "0.98",
                "That is the plain accuracy. Both axes of a ROC curve ignore the sizes of the classes, so the 25 "
                "count as much as the 775.",
            ),
        ],
    ),
    "auc-and-precision": Question(
        "Three tests each flag 9 in 10 of the ill. Where 1 person in 100 is ill, A (AUC 0.98) flags 1 in 20 of the "
        "well. Where half are ill, B (AUC 0.9) flags 1 in 5 of the well, and C (AUC 0.8) flags half. Which has the "
        "highest precision?",
        [
            Option(
                "Test A.",
                "An ill person outscores a well one 98% of the time, but the well are far more common. Among 1,000 "
                "people it flags 9 who are ill and about 50 who are well.",
            ),
            Option(
                "Test B.",
                "Among 1,000 people it flags 450 ill and 100 well. Precision comes from the two rates and the "
                "prevalence, not from the AUC.",
                right=True,
            ),
            Option(
                "Test C.",
                "Among 1,000 people it flags 450 who are ill and 250 who are well. That beats A, but B has the same "
                "prevalence and fewer false alarms.",
            ),
        ],
    ),
    "auc-over-folds": Question(
        "Three runs have two folds each. A fold scores one spam, then one wanted mail. Run A gives (9, 1) and (8, 2), "
        "B gives (9, 1) and (6, 5), and C gives (9, 7) and (4, 2). In which is the pooled AUC below the folds' mean "
        "AUC?",
        [
            Option(
                "In run A.",
                "Both spam mails outscore both wanted mails, so the AUC is 1 either way. These two models use much "
                "the same scale.",
            ),
            Option(
                "In run B.",
                "The gap in the second fold is narrow, but AUC looks only at order. Both 9 and 6 beat both 1 and 5.",
            ),
            Option(
                "In run C.",
                "Each fold has an AUC of 1, but pooling sets one model's 4 against the other's 7: only 3 pairs in 4 "
                "are right. So report the mean.",
                right=True,
            ),
        ],
    ),
}
