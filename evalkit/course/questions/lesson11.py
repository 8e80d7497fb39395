"""Test yourself. Each wrong answer points back to the lesson that covers it."""

from evalkit import Option, Question


def _question(see: str, text: str, *options: Option) -> Question:
    back = f" Go back to lesson {int(see[:2])}."
    return Question(text, [o if o.right else Option(o.text, o.reply + back) for o in options], see)


QUESTIONS = {
    "final-outcome": _question(
        "01-confusion-matrix.ipynb#Four-outcomes",
        "A smoke alarm stays silent during a fire. With fire as the positive class, what is that?",
        Option("A true positive.", "There was a fire, but the second word is what the alarm said, and it said no."),
        Option("A false positive.", "The alarm was wrong, but the second word is what it said, and it said no."),
        Option("A true negative.", "It said no, but that was not true."),
        Option("A false negative.", "It said no, and that was false: a miss.", right=True),
    ),
    "final-baseline": _question(
        "02-accuracy-pitfalls.ipynb#The-score-for-doing-nothing",
        "Three inspectors each label their own 1,000 parts. A gets 940 right, in a batch with 100 faulty parts. B "
        "gets 970 right, with 20 faulty. C gets 990 right, with 10 faulty. Who is more accurate than passing every "
        "part in the batch?",
        Option(
            "Inspector A.",
            "Passing every part gets only 900 right there. The lowest accuracy is the only one above its baseline.",
            right=True,
        ),
        Option(
            "Inspector B.",
            "Passing every part would be wrong only on the 20 faulty ones, and this inspector is wrong on 30.",
        ),
        Option(
            "Inspector C.",
            "Passing every part also gets 990 right. This high score could come without finding a single fault.",
        ),
    ),
    "final-precision": _question(
        "03-precision-recall-f1.ipynb#Two-questions",
        "A search returns 50 documents, of which 20 are relevant. It misses 5 relevant ones. What is its precision?",
        Option("About 40 in 100.", "Precision divides by what was returned: 20 out of 50.", right=True),
        Option(
            "About 53 in 100.", "That is F1, which counts the misses too. Precision looks only at what was returned."
        ),
        Option("About 80 in 100.", "That is recall: you divided by all 25 relevant documents."),
    ),
    "final-ship": _question(
        "04-cross-validation.ipynb#Which-model-ships?",
        "Three-fold cross-validation trains models A, B and C, in that order. They get 90, 85 and 80 of their 100 "
        "test rows right. Model D is trained in the same way on all 300 rows, and has no test score. Which do you put "
        "to use?",
        Option("Model A.", "It has the best score, but its fold may just have been easier than the others."),
        Option(
            "Model B.",
            "Its score matches the mean, but that does not make it the best model. It has missed a third of the data.",
        ),
        Option("Model C.", "It ran last, but each fold starts afresh, so it has seen no more than A or B."),
        Option("Model D.", "The folds judged the recipe, at about 85 in 100. Now give it all the data.", right=True),
    ),
    "final-cost": _question(
        "05-thresholds-and-costs.ipynb#A-formula-for-the-threshold",
        "The scores are calibrated, and one case in ten is positive. A false alarm costs 7, and a miss costs 3. Which "
        "threshold is cheapest?",
        Option(
            "One in ten.", "That is the prevalence, which calibrated scores already allow for. The two costs settle it."
        ),
        Option(
            "Three in ten.",
            "That would suit the costs the other way round. It flags more cases, and so raises more of the costly "
            "false alarms.",
        ),
        Option("Five in ten.", "That is right only when the two mistakes cost the same."),
        Option("Seven in ten.", "There, the expected costs of flagging and of not flagging are equal.", right=True),
    ),
    "final-auc": _question(
        "06-roc-and-pr-curves.ipynb#When-positives-are-rare",
        "A good but imperfect model keeps its threshold, and each class scores as before. Test set A has ten times "
        "the original positives, B ten times the negatives, and C ten times both. Which should give about the same "
        "ROC AUC, but a lower precision?",
        Option(
            "Test set A.",
            "The AUC holds, but there are now more true positives for each false alarm, so precision rises.",
        ),
        Option(
            "Test set B.",
            "The ranking is as good, but ten times the false alarms crowd the same true positives.",
            right=True,
        ),
        Option(
            "Test set C.",
            "False alarms grow, but so do true positives. The mix of classes is the same, so both scores hold.",
        ),
    ),
    "final-luck": _question(
        "07-how-sure-are-we.ipynb#Is-A-better-than-B?",
        "On the same 1,000 cases, model A gets 910 right and model B gets 890. You count the cases on which just one "
        "of them is right. Which count would be the strongest evidence that A is better?",
        Option(
            "22 cases.",
            "They must split 21 to 1. Equally good models would split them this unevenly about once in 90,000 tries.",
            right=True,
        ),
        Option(
            "60 cases.",
            "They must split 40 to 20, which luck matches about once in 74 tries. The same lead can be much stronger "
            "evidence than that.",
        ),
        Option(
            "200 cases.",
            "They must split 110 to 90, and that is easily luck. More disagreements give luck more room to make a "
            "lead of 20.",
        ),
    ),
    "final-leak": _question(
        "08-leakage.ipynb#Rows-that-belong-together",
        "A model is to tell which of 50 people is speaking. Each recorded the same 20 words on the same 10 phones. In "
        "use it will hear these people say these words on other phones. What do you deal out at random to make the "
        "folds?",
        Option(
            "The recordings.",
            "Every tested phone would be in the training data too, so the score would not show how the model copes "
            "with a new one.",
        ),
        Option(
            "The speakers.",
            "That suits a model meant for strangers. This one must name people it knows, and could not name a speaker "
            "it never heard.",
        ),
        Option("The words.", "That tests new words on familiar phones, which is the reverse of what it will meet."),
        Option(
            "The phones.",
            "Each phone's recordings stay in one fold, so every test recording comes from a new phone, as in use.",
            right=True,
        ),
    ),
    "final-average": _question(
        "09-many-classes-and-labels.ipynb#Three-averages",
        "Each of 1,000 cases has one of five classes. The rarest class has 10 cases, and the model gets them all "
        "wrong. It makes no other mistake. What is its micro F1?",
        Option(
            "About 0 in 100.", "That is the rare class's own F1. Micro adds up the counts of all the classes first."
        ),
        Option(
            "About 50 in 100.",
            "That would give the rare class as much say as all the others together. Micro gives each case an equal "
            "say.",
        ),
        Option("About 80 in 100.", "That is macro F1, which gives each class an equal say, however rare."),
        Option(
            "About 99 in 100.",
            "With one class for each case, micro F1 is the accuracy, and hardly notices. Macro F1 would lose a fifth.",
            right=True,
        ),
    ),
    "final-claim": _question(
        "10-your-own-model.ipynb#Be-the-referee",
        "Three fraud detectors were each tested on 10,000 later payments. Claim A: it labelled 9,920 rightly. Claim "
        "B: it found 81 frauds in 90, with 140 false alarms. Claim C: it led 50 rivals on those payments, finding 86 "
        "frauds in 90 with 60 false alarms. Which best predicts how much fraud its detector will catch?",
        Option("Claim A.", "How many were fraud, and which kind were the mistakes? Doing nothing might score more."),
        Option(
            "Claim B.", "It gives both mistakes, as counts, on cases that played no part in choosing it.", right=True
        ),
        Option("Claim C.", "The best of so many is partly the luckiest, so those counts flatter it."),
    ),
}
