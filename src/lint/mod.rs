//! What the instruction files that an agent always loads cost, and what in them is gone.
