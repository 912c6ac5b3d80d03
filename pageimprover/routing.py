"""Decides which sides a person should look at, and says why."""

import math

from pageimprover.predictions import Prediction

MOST_DISAGREEMENT_PX = 87
MOST_KIND_DOUBT = 0.2


def reasons_to_review(prediction: Prediction, name: str) -> list[str]:
    """Empty for a side that can ship unseen."""
    side = prediction.sides.get(name)
    reasons = []
    if not side or not side.found:
        reasons.append("The model could not find this page.")
    elif side.disagreement_px > MOST_DISAGREEMENT_PX:
        reasons.append(
            "The model looked at this page and at its mirror image, and its two answers are "
            f"{math.ceil(side.disagreement_px)} px apart. The limit is {MOST_DISAGREEMENT_PX} px."
        )
    if prediction.kind_doubt > MOST_KIND_DOUBT:
        reasons.append("The model is unsure whether this photograph shows one page or two.")
    return reasons
