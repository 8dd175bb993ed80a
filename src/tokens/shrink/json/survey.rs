//! Watches the items of one collection go by, and picks those that differ from the rest.

use std::rc::Rc;

use serde_json::{Number, Value};

use super::node::{Collection, Item, JsonKind, JsonNode};
use crate::base::text;

const SAMPLE: usize = 3;
const SHORT_ARRAY: usize = 12;
const SHORT_OBJECT: usize = 64;
const MOST_FIELDS: usize = 64;
const FIELDS_DESCRIBED: usize = 16;
/// A field with more distinct values than this holds no categories.
const MOST_CATEGORIES: usize = 8;
/// Standard deviations from the mean at which a number is an outlier.
const FAR: f64 = 3.5;

pub struct Survey {
    is_object: bool,
    /// A collection of up to this many items is kept whole.
    short: usize,
    length: usize,
    /// Every item while the collection is short; after that, the sample and the alarms.
    kept: Vec<Rc<Item>>,
    weight: usize,
    last: Option<Rc<Item>>,
    fields: Vec<Field>,
}

impl Survey {
    pub fn new(is_object: bool, keep_all: bool) -> Self {
        let short = match (keep_all, is_object) {
            (true, _) => usize::MAX,
            (_, true) => SHORT_OBJECT,
            _ => SHORT_ARRAY,
        };
        Self { is_object, short, length: 0, kept: Vec::new(), weight: 0, last: None, fields: Vec::new() }
    }

    /// Of the items that are certain to be kept.
    pub fn weight(&self) -> usize {
        self.weight
    }

    pub fn add(&mut self, key: Option<String>, node: JsonNode) {
        let item = Rc::new(Item::new(self.length, key, node));
        self.length += 1;
        if self.length <= self.short {
            self.weight += item.node.weight;
            return self.kept.push(item);
        }
        if self.last.is_none() {
            self.weight = 0;
            std::mem::take(&mut self.kept).into_iter().for_each(|item| self.watch(item));
        }
        self.watch(item);
    }

    fn watch(&mut self, item: Rc<Item>) {
        self.watch_fields(&item.node, &mut String::new(), &item);
        self.fields
            .iter_mut()
            .filter(|field| field.last_index != item.index)
            .for_each(|field| field.lacking.add(&item));
        if item.index < SAMPLE || item.node.alarming {
            self.weight += item.node.weight;
            self.kept.push(item.clone());
        }
        self.last = Some(item);
    }

    fn watch_fields(&mut self, node: &JsonNode, path: &mut String, item: &Rc<Item>) {
        if let JsonKind::Collection(object @ Collection { is_object: true, length: 1.., .. }) = &node.value {
            for member in &object.items {
                let parent = path.len();
                path.extend([if parent > 0 { "." } else { "" }, member.key.as_deref().unwrap_or_default()]);
                self.watch_fields(&member.node, path, item);
                path.truncate(parent);
            }
        } else if let Some(field) = self.fields.iter_mut().find(|field| field.path == *path) {
            field.watch(node, item);
        } else if self.fields.len() < MOST_FIELDS {
            self.fields.push_mut(Field { path: path.clone(), ..Field::default() }).watch(node, item);
        }
    }

    pub fn finish(self) -> Collection {
        let Self { is_object, length, kept: mut items, last, fields, .. } = self;
        // Keys that are data, such as package names, make every item look unusual.
        let has_records = fields.len() < MOST_FIELDS;
        let telling = || fields.iter().filter(|field| has_records || field.seen * 10 >= length);
        items.extend(telling().flat_map(|field| field.outliers()).chain(&last).cloned());
        items.sort_by_key(|item| item.index);
        items.dedup_by_key(|item| item.index);
        let shape =
            (items.len() < length).then(|| telling().take(FIELDS_DESCRIBED).map(Field::describe).collect());
        Collection { is_object, items, length, shape }
    }
}

/// Items that are alike in some way: how many, and the first few.
#[derive(Default)]
struct Group {
    count: usize,
    first: Vec<Rc<Item>>,
}

impl Group {
    fn add(&mut self, item: &Rc<Item>) {
        self.count += 1;
        if self.first.len() < SAMPLE {
            self.first.push(item.clone());
        }
    }

    /// All of a rare group, and one of any other.
    fn shown(&self) -> &[Rc<Item>] {
        if self.count <= SAMPLE { &self.first } else { &self.first[..1] }
    }
}

fn group<K: PartialEq>(groups: &mut Vec<(K, Group)>, key: K) -> &mut Group {
    let at = groups.iter().position(|(known, _)| *known == key).unwrap_or(groups.len());
    if at == groups.len() {
        groups.push((key, Group::default()));
    }
    &mut groups[at].1
}

#[derive(Default)]
struct Field {
    path: String,
    seen: usize,
    last_index: usize,
    /// Items without this field, from the first that had it on.
    lacking: Group,
    types: Vec<(&'static str, Group)>,
    /// Stops growing once there are too many to be categories.
    values: Vec<(Value, Group)>,
    numbers: Numbers,
}

impl Field {
    fn watch(&mut self, node: &JsonNode, item: &Rc<Item>) {
        (self.seen, self.last_index) = (self.seen + 1, item.index);
        let kind = match &node.value {
            JsonKind::Collection(collection) if collection.is_object => "object",
            JsonKind::Collection(_) => "array",
            JsonKind::Scalar { value, .. } => {
                if self.has_categories() {
                    group(&mut self.values, value.clone()).add(item);
                }
                match value {
                    Value::Number(number) => {
                        self.numbers.add(number, item);
                        "number"
                    }
                    Value::String(_) => "string",
                    Value::Bool(_) => "boolean",
                    _ => "null",
                }
            }
        };
        group(&mut self.types, kind).add(item);
    }

    fn has_categories(&self) -> bool {
        self.values.len() <= MOST_CATEGORIES
    }

    fn outliers(&self) -> impl Iterator<Item = &Rc<Item>> {
        let of_values =
            self.values.iter().filter(|_| self.has_categories()).flat_map(|(_, group)| group.shown());
        let lacking = self.lacking.shown().iter().filter(|_| self.lacking.count < self.seen);
        let of_types = self.types.iter().flat_map(|(_, group)| group.shown());
        of_types.chain(of_values).chain(lacking).chain(self.numbers.outliers())
    }

    fn describe(&self) -> String {
        let counted = |name: &str, group: &Group| {
            format!("{} ×{}", text::clip(name, 40), text::grouped(group.count as u64))
        };
        let parts: Vec<String> = if self.has_categories() && !self.values.is_empty() {
            let name = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            self.values.iter().map(|(value, group)| counted(&name(value), group)).collect()
        } else {
            let range = |kind: &str| self.numbers.range().filter(|_| kind == "number");
            self.types
                .iter()
                .map(|(kind, group)| range(kind).unwrap_or_else(|| counted(kind, group)))
                .collect()
        };
        format!("; {}{}{}", self.path, if self.path.is_empty() { "" } else { ": " }, parts.join(", "))
    }
}

/// Welford's running variance, with the few lowest and highest numbers.
#[derive(Default)]
struct Numbers {
    count: f64,
    mean: f64,
    squares: f64,
    extremes: Vec<(f64, Number, Rc<Item>)>,
}

impl Numbers {
    fn add(&mut self, number: &Number, item: &Rc<Item>) {
        let value = number.as_f64().unwrap_or_default();
        self.count += 1.0;
        let step = value - self.mean;
        self.mean += step / self.count;
        self.squares += step * (value - self.mean);
        let at = self.extremes.partition_point(|(known, ..)| *known < value);
        self.extremes.insert(at, (value, number.clone(), item.clone()));
        if self.extremes.len() > 2 * SAMPLE {
            self.extremes.remove(SAMPLE);
        }
    }

    fn outliers(&self) -> impl Iterator<Item = &Rc<Item>> {
        let far = FAR * (self.squares / self.count).sqrt();
        self.extremes.iter().filter(move |(value, ..)| (value - self.mean).abs() > far).map(|(.., item)| item)
    }

    fn range(&self) -> Option<String> {
        Some(format!("{} to {}", self.extremes.first()?.1, self.extremes.last()?.1))
    }
}
