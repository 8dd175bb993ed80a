//! Where interrupted work stands, from evidence.
