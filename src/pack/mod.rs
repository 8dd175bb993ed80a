//! A task's context inside a token budget.
