//! Shrinks a command's output, and keeps the original.
