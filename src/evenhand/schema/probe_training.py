"""What `evenhand finetune` is told, and what it records beside the model."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from evenhand.schema.documents import Skipped

DEFAULT_MODEL = "google-bert/bert-base-uncased"

Split = Literal["training", "validation", "test"]
Seed = Annotated[int, Field(ge=0, lt=2**32)]


@dataclass(frozen=True)
class TrainingSettings:
    """The defaults are Lam and Zhang's."""

    epochs: Annotated[float, Field(gt=0, le=1000)] = 3
    learning_rate: Annotated[float, Field(gt=0, le=1)] = 5e-5
    batch_size: Annotated[int, Field(ge=1)] = 32
    block_size: Annotated[int, Field(ge=8)] = 512
    eval_steps: Annotated[int, Field(ge=1)] = 500
    seed: Seed = 0


@dataclass(frozen=True)
class FineTuning:
    """The result of `finetune`. Losses are on the test chapters, with the same masks before and after."""

    base_model: str
    settings: TrainingSettings
    loss_before: float
    loss_after: float
    perplexity_before: float
    perplexity_after: float
    validation_losses: dict[int, float]
    """By step."""
    steps: int
    chapters: dict[Split, list[str]]
    blocks: dict[Split, int]
    device: str
    skipped: list[Skipped]
