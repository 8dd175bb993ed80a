//! Notes that go stale with their files, and the handoff.
