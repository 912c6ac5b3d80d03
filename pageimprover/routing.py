"""Decides which sides a person should look at, and says why."""

from pageimprover.predictions import Prediction

MOST_DISAGREEMENT_PX = 87
MOST_KIND_DOUBT = 0.2


def reasons_to_review(prediction: Prediction, name: str) -> list[str]:
    """Empty for a side that can ship unseen."""
    side = prediction.side(name)
    reasons = []
    if not side.found:
        reasons.append("The model could not find this page.")
    if side.disagreement_px > MOST_DISAGREEMENT_PX:
        reasons.append(
            f"The direct and flipped passes disagree by {side.disagreement_px:g} px, "
            f"over the limit of {MOST_DISAGREEMENT_PX} px."
        )
    if prediction.kind_doubt > MOST_KIND_DOUBT:
        reasons.append("The model is unsure whether this photograph shows one page or two.")
    return reasons
