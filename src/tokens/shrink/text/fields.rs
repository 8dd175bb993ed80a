//! Among lines that differ only in their numbers, finds those in which a number is the news.

/// Later numbers of a line are not watched.
pub const MOST_FIELDS: usize = 24;
/// Lines that a field must have been seen in before its range means anything.
const SETTLED: usize = 8;
/// How many times above or below its range a number is far from it.
const FAR: u64 = 4;
/// A field that is unusual more often than this is noise.
const MOST_UNUSUAL: usize = 200;

/// A run of digits or hex digits in a line.
pub struct Numeral {
    pub digest: u64,
    /// If it is a whole decimal number.
    pub size: Option<u64>,
}

/// One place in lines of one shape.
#[derive(Default)]
pub struct NumberField {
    seen: usize,
    /// Boyer and Moore's vote: the value that may be in the majority, and by how many it leads all others.
    usual: (u64, usize),
    range: Option<(u64, u64)>,
    unusual: usize,
    unusual_in_a_row: usize,
}

impl NumberField {
    /// Whether `numeral` stands out. After `patience` such lines in a row, the field is taken to have moved on.
    pub fn watch(&mut self, numeral: &Numeral, patience: usize) -> bool {
        let dissents = self.vote(numeral.digest);
        let is_far = numeral.size.is_some_and(|size| self.measure(size, patience));
        self.seen += 1;
        self.unusual_in_a_row = if dissents || is_far { self.unusual_in_a_row + 1 } else { 0 };
        let stands_out = (1..=patience).contains(&self.unusual_in_a_row);
        self.unusual += usize::from(stands_out);
        stands_out && self.unusual <= MOST_UNUSUAL
    }

    /// Whether `digest` differs from a value that three lines in four have had.
    fn vote(&mut self, digest: u64) -> bool {
        let (usual, lead) = self.usual;
        self.usual = if lead == 0 || digest == usual { (digest, lead + 1) } else { (usual, lead - 1) };
        digest != usual && lead > 1 && lead * 2 >= self.seen
    }

    /// Whether `size` is far outside the range. A spike does not widen it, so that the next is found too.
    fn measure(&mut self, size: u64, patience: usize) -> bool {
        let (least, most) = self.range.unwrap_or((size, size));
        let is_spike = self.seen >= SETTLED && size / FAR > most;
        let is_drop = self.seen >= SETTLED && size < least / FAR;
        if !is_spike && !is_drop || self.unusual_in_a_row >= patience {
            self.range = Some((least.min(size), most.max(size)));
        }
        is_spike || is_drop
    }
}
