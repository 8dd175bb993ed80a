//! Tests of usage.
