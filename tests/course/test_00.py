from .running import run_lesson

GIVEN = set()


def worked():
    return {}


def test_no_threshold_is_free_of_mistakes():
    (explorable,) = run_lesson("00").explorables
    captions = [explorable.set(threshold=step / 100).caption for step in range(101)]
    assert not any(caption.count(": 0 of") == 2 for caption in captions)
    assert "(triangles): 0 of" in captions[0]
    assert "(crosses): 0 of" in captions[-1]
    assert ": 0 of" not in captions[50]
