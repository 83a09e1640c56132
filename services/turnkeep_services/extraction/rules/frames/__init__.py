"""Frames: grammatical patterns, each of which recognises one way of filling a slot."""

from collections.abc import Callable
from dataclasses import replace

from turnkeep_services.extraction.rules.frames import (
    aliases,
    attributes,
    copula,
    endings,
    general,
    quantities,
    relations,
)
from turnkeep_services.extraction.rules.frames.base import Frame, Scene

# The first that fits wins, so the narrow ones come first.
_FRAMES: tuple[Callable[[Scene], list[Frame]], ...] = (
    aliases.alias,
    attributes.changed_value,
    copula.holder,
    attributes.stated_value,
    attributes.scheduled,
    relations.relation,
    copula.description,
    endings.ending,
    quantities.count,
    general.liking,
    general.anything,
)


def match(scene: Scene) -> list[Frame]:
    if scene.statement.averted:
        return [replace(frame, state=False, endings=[]) for frame in general.anything(scene)]
    frames = next((found for frame in _FRAMES if (found := frame(scene))), [])
    for frame in frames[:1]:
        frame.endings += endings.consequences(scene, frame)
    return frames
