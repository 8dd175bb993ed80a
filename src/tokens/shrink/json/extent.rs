//! Finds where a document ends as its bytes arrive, without parsing it.

#[derive(Default)]
pub struct JsonExtent {
    depth: usize,
    in_string: bool,
    escaped: bool,
    closed: bool,
    overrun: bool,
}

impl JsonExtent {
    pub fn feed(&mut self, chunk: &[u8]) {
        for byte in chunk {
            match byte {
                _ if self.closed => self.overrun |= !byte.is_ascii_whitespace(),
                _ if self.escaped => self.escaped = false,
                b'"' => self.in_string = !self.in_string,
                _ if self.in_string => self.escaped = *byte == b'\\',
                b'{' | b'[' => self.depth += 1,
                b'}' | b']' => {
                    self.depth = self.depth.saturating_sub(1);
                    self.closed = self.depth == 0;
                }
                _ => {}
            }
        }
    }

    /// Whether something other than white space has come after the document.
    pub fn is_overrun(&self) -> bool {
        self.overrun
    }
}
