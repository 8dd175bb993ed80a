//! What `show` gives for many files at once.

use serde::Deserialize;
use serde_json::Value;

use crate::checkout::Checkout;

#[derive(Deserialize)]
pub struct Shown {
    pub path: String,
    pub text: String,
    pub masked: bool,
}

/// Leaves out the files that `show` refuses, such as secret, ignored and binary ones.
pub fn show_all(checkout: &Checkout, flags: &[&str], targets: &[String]) -> Vec<Shown> {
    let targets: Vec<&str> = targets.iter().map(String::as_str).collect();
    let reply: Value =
        checkout.ask(&[&["show", "--json"], flags, &["--"], &targets].concat()).unwrap_or_default();
    let answers = reply["targets"].as_array().expect("some files are shown");
    let shown = |answer: &Value| Option::deserialize(&answer["shown"]).expect("it has these members");
    answers.iter().filter_map(shown).collect()
}
