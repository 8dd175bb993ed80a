//! One message at ten lengths.
