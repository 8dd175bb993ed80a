//! Paired runs of the user's own command.
