//! Tests of shrink.
