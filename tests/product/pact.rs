//! Tests of pact.
