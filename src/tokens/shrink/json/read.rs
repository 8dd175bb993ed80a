//! Reads a document as a stream, thinning each collection as it goes, so that memory does not follow its size.

use std::cell::Cell;
use std::fmt;
use std::io::{self, BufReader, Read};

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::failure;
use super::node::JsonNode;
use super::survey::Survey;

/// The parser holds a whole string at once.
const LONGEST_VALUE: usize = 16 << 20;
/// A summary that outgrows this is no summary.
const HEAVIEST: usize = 2 << 20;

pub fn document(input: impl Read) -> Option<JsonNode> {
    let since_value = Cell::new(0);
    let mut parser =
        serde_json::Deserializer::from_reader(BufReader::new(Guarded { input, since_value: &since_value }));
    let root = Thinning { since_value: &since_value, in_report: false }.deserialize(&mut parser).ok()?;
    parser.end().ok().map(|()| root)
}

struct Guarded<'a, R> {
    input: R,
    since_value: &'a Cell<usize>,
}

impl<R: Read> Read for Guarded<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.input.read(buffer)?;
        self.since_value.update(|bytes| bytes + length);
        if self.since_value.get() > LONGEST_VALUE {
            Err(io::ErrorKind::FileTooLarge.into())
        } else {
            Ok(length)
        }
    }
}

#[derive(Clone, Copy)]
struct Thinning<'a> {
    since_value: &'a Cell<usize>,
    /// Under a key such as `errors`, where nothing is thinned.
    in_report: bool,
}

impl Thinning<'_> {
    fn collect<E: de::Error>(
        self,
        is_object: bool,
        mut next: impl FnMut() -> Result<Option<(Option<String>, JsonNode)>, E>,
    ) -> Result<JsonNode, E> {
        let mut survey = Survey::new(is_object, self.in_report);
        while let Some((key, node)) = next()? {
            survey.add(key, node);
            if survey.weight() > HEAVIEST {
                return Err(E::custom("too much of it must be kept"));
            }
        }
        Ok(JsonNode::collection(survey.finish()))
    }
}

impl<'de> DeserializeSeed<'de> for Thinning<'_> {
    type Value = JsonNode;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<JsonNode, D::Error> {
        self.since_value.set(0);
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Thinning<'_> {
    type Value = JsonNode;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<JsonNode, E> {
        Ok(JsonNode::scalar(Value::Null, self.in_report))
    }

    fn visit_bool<E>(self, value: bool) -> Result<JsonNode, E> {
        Ok(JsonNode::scalar(value.into(), self.in_report))
    }

    fn visit_i64<E>(self, value: i64) -> Result<JsonNode, E> {
        Ok(JsonNode::scalar(value.into(), self.in_report))
    }

    fn visit_u64<E>(self, value: u64) -> Result<JsonNode, E> {
        Ok(JsonNode::scalar(value.into(), self.in_report))
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<JsonNode, E> {
        // An integer past 64 bits arrives here, already rounded.
        if value.abs() >= i64::MAX as f64 {
            Err(E::custom("too large a number"))
        } else {
            Ok(JsonNode::scalar(value.into(), self.in_report))
        }
    }

    fn visit_str<E>(self, value: &str) -> Result<JsonNode, E> {
        Ok(JsonNode::scalar(value.into(), self.in_report))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<JsonNode, A::Error> {
        self.collect(false, || Ok(items.next_element_seed(self)?.map(|node| (None, node))))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<JsonNode, A::Error> {
        self.collect(true, || {
            let Some(key) = members.next_key::<String>()? else { return Ok(None) };
            let in_report = self.in_report || failure::heads_a_report(&key);
            Ok(Some((Some(key), members.next_value_seed(Self { in_report, ..self })?)))
        })
    }
}
