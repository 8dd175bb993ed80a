//! The workbench in a real pseudo-terminal.
