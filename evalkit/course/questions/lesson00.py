"""Start here: the questions."""

from evalkit import Option, Question

QUESTIONS = {
    "no-mistakes": Question(
        "In the picture at the top, where can you put the threshold so that the filter makes no mistakes?",
        [
            Option("Far left.", "That stops all the spam, but only by blocking wanted mail with it."),
            Option("In the middle.", "There the filter makes some mistakes of each kind. Count them in the picture."),
            Option("Far right.", "That delivers all the wanted mail, and the spam along with it."),
            Option(
                "Nowhere.",
                "Some wanted mail looks more suspicious than some spam, so no line separates them. You have to choose "
                "between mistakes, and for that you have to measure them.",
                right=True,
            ),
        ],
    ),
}
