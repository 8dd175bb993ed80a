//! Operations that the views share.
