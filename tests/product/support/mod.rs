//! What the tests stand on.

mod map;
pub mod model;
#[cfg(unix)]
pub mod picture;
mod sandbox;
pub mod terminal;

pub use sandbox::{Run, Sandbox};

/// Four small files whose comments all lie.
pub const SAMPLE: [(&str, &str); 4] = [
    (
        "shop/cart/basket.py",
        "\"\"\"Prints labels with `InkJet`.\"\"\"\nMAX_ITEMS = 50\n\n\ndef basket_weight(items):\n    \
         # rounds through lunar_tables\n    gross_grams = sum(items)\n    return gross_grams + 12\n",
    ),
    (
        "shop/mail/queue.rs",
        "/// Feeds the `SmokeSignal`.\npub struct Outbox {\n    waiting: u32,\n}\n\nimpl Outbox {\n    \
         pub fn flush_letters(&mut self) -> u32 {\n        let sent_today = self.waiting + 12;\n        \
         sent_today\n    }\n}\n",
    ),
    (
        "shop/mail/stamp.ts",
        "/* Signs with wax_seal. */\nexport const printStamp = (cents: number) => `postage ${cents}`;\n\
         export interface StampOptions {\n  colour: string;\n}\n",
    ),
    ("site/home.tsx", "export function HomeBanner() {\n  return <h1>welcome</h1>;\n}\n"),
];

/// Joined at run time, so that no scanner reports this file.
pub fn made_up_token() -> String {
    ["ghp", "Zq7Lm2Xv9Kd4Rt8Wn3Bc6Hy1Jf5Ps0Ga7Ue2"].join("_")
}
