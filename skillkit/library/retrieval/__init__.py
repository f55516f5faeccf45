"""Finding the skill for an instruction, with no model."""
