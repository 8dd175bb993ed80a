//! Asks a language model for JSON. Knows no repository.
