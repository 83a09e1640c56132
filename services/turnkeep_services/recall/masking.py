"""What a recall may show of its items."""

from turnkeep_schemas.recall import RecallItem
from turnkeep_services.core.masking import mask_replies


def mask_items(items: list[RecallItem], question: str) -> list[RecallItem]:
    """Mask each secret that the question does not ask for. A turn that held only hidden text is left out."""
    return [item for item in mask_replies(items, question) if item.text]
