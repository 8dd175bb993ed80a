//! The files of a repository, and git.
