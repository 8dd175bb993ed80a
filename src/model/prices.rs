//! The one price table: `assets/prices.toml`, under the user's `[prices]`.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;

use super::Usage;
use crate::base::Result;
use crate::base::config::{Config, parse_toml};

/// Dollars per million tokens. A cache rate that is left out is the input rate.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Price {
    input: f64,
    output: f64,
    cache_read: Option<f64>,
    cache_write: Option<f64>,
    cache_write_1h: Option<f64>,
    long: Option<LongContext>,
}

/// The surcharge on a whole request whose prompt is over `above` tokens.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct LongContext {
    above: u64,
    input_factor: f64,
    output_factor: f64,
}

impl Price {
    /// For a million tokens in, and out.
    pub fn rates(&self) -> (f64, f64) {
        (self.input, self.output)
    }

    /// The cost of one request.
    pub fn cost(&self, usage: &Usage) -> f64 {
        let (prompt, output) = self.parts(usage);
        match self.long.filter(|long| usage.prompt() > long.above) {
            Some(long) => prompt * long.input_factor + output * long.output_factor,
            None => prompt + output,
        }
    }

    /// The cost of the summed usage of short requests.
    pub fn standard_cost(&self, usage: &Usage) -> f64 {
        let (prompt, output) = self.parts(usage);
        prompt + output
    }

    fn parts(&self, usage: &Usage) -> (f64, f64) {
        let charge = |tokens: u64, rate: Option<f64>| tokens as f64 * rate.unwrap_or(self.input) / 1e6;
        let for_an_hour = usage.cache_write_1h.min(usage.cache_write);
        let prompt = charge(usage.input, None)
            + charge(usage.cache_read, self.cache_read)
            + charge(usage.cache_write - for_an_hour, self.cache_write)
            + charge(for_an_hour, self.cache_write_1h.or(self.cache_write));
        (prompt, charge(usage.output, Some(self.output)))
    }

    fn is_sound(&self) -> bool {
        let long = self.long.into_iter().flat_map(|long| [long.input_factor, long.output_factor]);
        let rates =
            [Some(self.input), Some(self.output), self.cache_read, self.cache_write, self.cache_write_1h];
        rates.into_iter().flatten().chain(long).all(|rate| rate.is_finite() && rate >= 0.0)
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Prices {
    /// The day on which the built-in prices were right.
    pub as_of: String,
    models: Arc<BTreeMap<String, Price>>,
}

impl Prices {
    pub fn load(config: &Config) -> Result<Self> {
        let own: BTreeMap<String, Price> = config.section("prices")?;
        if let Some((model, _)) = own.iter().find(|(_, price)| !price.is_sound()) {
            return Err(config.fault(&format!("in [prices]: each rate of {model} must be 0 or more")));
        }
        let mut prices = Self::built_in()?;
        Arc::make_mut(&mut prices.models).extend(own);
        Ok(prices)
    }

    fn built_in() -> Result<Self> {
        parse_toml(include_str!("../../assets/prices.toml"), "prices.toml")
    }

    /// `None` is unpriced, which is not free.
    pub fn of(&self, model: &str) -> Option<&Price> {
        self.models.get(model).or_else(|| self.models.get(without_snapshot(model)))
    }
}

fn without_snapshot(model: &str) -> &str {
    let strip = |shape: &str| {
        let (name, end) = model.split_at_checked(model.len().checked_sub(shape.len())?)?;
        let fits =
            |(wanted, found): (u8, u8)| if wanted == b'#' { found.is_ascii_digit() } else { wanted == found };
        shape.bytes().zip(end.bytes()).all(fits).then_some(name)
    };
    ["-########", "-####-##-##", "-latest"].into_iter().find_map(strip).unwrap_or(model)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::dollars;

    fn cost(model: &str, usage: Usage) -> String {
        dollars(Prices::built_in().unwrap().of(model).map(|price| price.cost(&usage)))
    }

    #[test]
    fn each_class_of_token_has_its_own_rate() {
        let m = 1_000_000;
        let usage = Usage { input: m, output: m, cache_read: m, cache_write: 2 * m, cache_write_1h: m };
        assert_eq!(cost("claude-haiku-4-5-20251001", usage), "$9.35");
    }

    #[test]
    fn a_long_prompt_raises_the_whole_request() {
        let usage = |input| Usage { input, output: 100_000, ..Usage::default() };
        assert_eq!([cost("gpt-5.4", usage(200_000)), cost("gpt-5.4", usage(400_000))], ["$2.00", "$4.25"]);
        assert_eq!(cost("claude-haiku-5-5", usage(200_000)), "$0.35");
    }

    #[test]
    fn a_similar_name_is_not_guessed_at() {
        assert_eq!(cost("gpt-5-pro", Usage::default()), "unpriced");
        assert_eq!(cost("gpt-5-2025-08-07", Usage::default()), "$0.00");
    }
}
