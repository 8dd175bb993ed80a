//! Where an agent's tokens and money go.
