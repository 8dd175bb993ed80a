//! A stand-in for a model, on loopback.
