//! A limit on what a model may spend, typed into the plan dialog.

use super::PactingMsg;
use crate::base::{Error, Result, text};
use crate::model::{Settings, dollars};
use crate::views::workbench::app;
use crate::views::workbench::dialogs::Dialog;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cap {
    Calls(u64),
    Dollars(f64),
}

impl Cap {
    pub fn put_on(self, mut settings: Settings) -> Settings {
        match self {
            Self::Calls(calls) => settings.max_calls = Some(calls),
            Self::Dollars(cost) => settings.max_cost = Some(cost),
        }
        settings
    }

    /// `Ok(None)` goes back to the caps in the config.
    fn parse(typed: &str) -> Result<Option<Self>, String> {
        let typed = typed.to_lowercase();
        let cap = match typed.strip_prefix('$').or(typed.strip_suffix('$')) {
            _ if typed == "none" => return Ok(None),
            Some(amount) => amount
                .trim()
                .parse()
                .ok()
                .filter(|cost: &f64| cost.is_finite() && *cost > 0.0)
                .map(Self::Dollars),
            None => typed
                .trim_end_matches("calls")
                .trim()
                .parse()
                .ok()
                .filter(|calls| *calls > 0)
                .map(Self::Calls),
        };
        cap.map(Some)
            .ok_or_else(|| "Type a number of calls, such as 200, or dollars, such as $2.50.".to_owned())
    }
}

pub fn prompt() -> Dialog {
    let question =
        "Stop after how many calls (`200`) or dollars (`$2.50`)? `none` leaves only the config's caps.";
    Dialog::prompt("Cap", question, String::new(), |typed| {
        Ok(app::Msg::Pacting(PactingMsg::Capped(Cap::parse(typed)?)))
    })
}

/// Refuses a cap in dollars that could not hold.
pub fn checked(settings: Settings) -> Result<Settings> {
    match settings.unpriced_model().filter(|_| settings.max_cost.is_some()) {
        Some(model) => {
            Err(Error::input(format!("{model} is unpriced, so a cap in dollars cannot hold; cap the calls")))
        }
        None => Ok(settings),
    }
}

/// `200 calls or $2.50`; empty where there is no cap.
pub fn describe(settings: &Settings) -> String {
    let calls = settings.max_calls.map(|calls| text::count(calls as usize, "call"));
    calls.into_iter().chain(settings.max_cost.map(dollars)).collect::<Vec<_>>().join(" or ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_amount_is_never_taken_for_calls() {
        assert_eq!(
            ["200 calls", "$2.50", "None"].map(Cap::parse),
            [Ok(Some(Cap::Calls(200))), Ok(Some(Cap::Dollars(2.5))), Ok(None)]
        );
        assert!(["2.50", "$2,50", "$nan", "$-1", "0"].iter().all(|typed| Cap::parse(typed).is_err()));
    }
}
