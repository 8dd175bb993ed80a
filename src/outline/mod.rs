//! What a file declares, and which of it is comment. Knows no disk.
