"""Many classes and labels: the questions."""

from evalkit import Option, Question

QUESTIONS = {
    "micro-f1-beside-accuracy": Question(
        "A model gives each photograph exactly one of 20 classes, some of them rare. Its accuracy is 0.91. The report "
        "adds micro F1 over all 20. What will that be?",
        [
            Option(
                "Under 0.91, if the rare classes do badly.",
                "Micro adds up the counts, so a rare class weighs no more than it does in accuracy. Look at macro F1, "
                "or at each class.",
            ),
            Option(
                "Just 0.91, if it is worked out correctly.",
                "With one label for each case, micro F1 is the accuracy. It adds nothing to the report.",
                right=True,
            ),
            Option(
                "Under 0.91, if precision and recall differ.",
                "Each mistake is one FP and one FN, so micro precision and micro recall are equal. No balance is left "
                "to show.",
            ),
            Option(
                "Over 0.91, if the common classes do well.",
                "They dominate micro F1, but they dominate accuracy by just as much.",
            ),
        ],
    ),
    "macro-f1-from-means": Question(
        "Two models each have two classes. Model A has precision 0.9 and recall 0.1 on one class, and the reverse on "
        "the other. Model B has precision 0.5 and recall 0.5 on both. How does A's macro F1 compare with B's?",
        [
            Option(
                "A's macro F1 is higher.",
                "F1 leans towards the lower of precision and recall, so a 0.9 does little for a class whose other "
                "score is 0.1.",
            ),
            Option(
                "A's macro F1 is equal.",
                "Both have a macro precision and a macro recall of 0.5, but macro F1 is not the F1 of those. Work out "
                "each class's F1 first.",
            ),
            Option(
                "A's macro F1 is lower.",
                "Each of A's classes has an F1 of 0.18, against B's 0.5. One class's precision cannot make up for the "
                "other's.",
                right=True,
            ),
            Option(
                "It depends on class size.", "The macro average gives each class the same weight, however common it is."
            ),
        ],
    ),
    "subgroup-overall-score": Question(
        "A voice control is right on 95% of its test recordings in each of three languages. Children made 5% of the "
        "French recordings, a quarter of the German, and half of the Spanish. In which language must it be right on "
        "at least 9 in 10 of the children's recordings?",
        [
            Option(
                "In French.",
                "The children carry little weight there. Every one of their recordings could be wrong, so score them "
                "separately.",
            ),
            Option(
                "In German.",
                "In 100 recordings, all 5 mistakes could be among the children's 25. That leaves only 8 in 10 right.",
            ),
            Option(
                "In Spanish.",
                "At worst, all 5 mistakes in 100 are among the children's 50. A smaller group could fare worse "
                "unnoticed.",
                right=True,
            ),
        ],
    ),
}
