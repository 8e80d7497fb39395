"""Start here: the exercises."""

from evalkit import Exercise


def double(x: float) -> float:
    return 2 * x


EXERCISES = {
    "double": Exercise(
        double,
        cases=[(2,), (3,), (0,), (-1.5,)],
        generate=lambda rng: (int(rng.integers(-20, 21)) / 2,),
        hint="Python multiplies with `*`.",
        mistakes={
            "That squares the number.": lambda x: x * x,
            "That adds two, which works only for 2.": lambda x: x + 2,
        },
        praise="Every exercise in the course works this way.",
    ),
}
