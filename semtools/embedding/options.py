"""What every method of making a space is given, and gives back."""

from dataclasses import dataclass, field

from semtools.arrays import Array

# Of the solver's residuals, relative to their eigenvalues, whose own error is about the square.
TOLERANCE = 0.02


@dataclass(frozen=True)
class EmbedOptions:
    dimensions: int = 100
    seed: int = 0
    # None leaves these to the method.
    power: float | None = None
    distance: str | None = None
    unseen: float | None = None
    tolerance: float = TOLERANCE


@dataclass(frozen=True)
class Embedding:
    vectors: Array
    settings: dict[str, str]
    row_statistics: dict[str, Array] = field(default_factory=dict)
    # What the user should hear of how well it went.
    notes: list[str] = field(default_factory=list)


def listed(values: Array) -> str:
    """Numbers as one setting."""
    return "\n".join(f"{value:.7g}" for value in values)
