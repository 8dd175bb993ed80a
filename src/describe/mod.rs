//! Lines of prose about code: writing them without a model, and checking their names.
