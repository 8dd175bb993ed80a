//! Describes a directory from the leaves up. Knows no terminal.
