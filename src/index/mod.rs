//! One snapshot of the repository, its pages and their freshness.
