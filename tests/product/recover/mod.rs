//! `warlock recover`, on real git repositories left in the middle of something.

#[cfg(unix)]
mod agreement;
mod code;
mod evidence;
mod git;
mod imports;
mod interpretation;
#[cfg(unix)]
mod last_run;
mod logs;
mod reports;
mod safety;

use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::support::{Sandbox, made_up_token};

const CART: &str = "shop/cart.py";
const PROJECT: [(&str, &str); 6] = [
    (
        CART,
        "def basket_weight(items):\n    grams = sum(items)\n    return grams + 12\n\n\n\
         class Basket:\n    def add_item(self, item):\n        self.items.append(item)\n\n    \
         def item_count(self):\n        return len(self.items)\n",
    ),
    (
        "shop/post.py",
        "from .cart import basket_weight\n\n\ndef postage(items):\n    return basket_weight(items) * 2\n",
    ),
    ("shop/queue.rs", "pub fn flush_letters(waiting: u32) -> u32 {\n    waiting + 12\n}\n"),
    ("tests/test_cart.py", "def test_an_empty_basket():\n    assert Basket().item_count() == 0\n"),
    ("README.md", "# Shop\n\nThe server listens on port 8080.\n\nWeigh an order with `basket_weight`.\n"),
    ("pyproject.toml", "[project]\nname = \"shop\"\ndependencies = []\n\n[tool.pytest]\nstrict = true\n"),
];
/// No step may suggest one of these.
const DESTRUCTIVE: [&str; 10] =
    ["reset", "git clean", "--abort", "--force", "--skip", "checkout", "restore", "drop", "rm ", "discard"];

/// A small project, committed.
fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    PROJECT.iter().for_each(|(path, content)| sandbox.write(path, content));
    sandbox.commit("Open the shop");
    sandbox
}

/// `other` and `main` each change the same line; `main` is checked out.
fn diverged() -> Sandbox {
    let sandbox = project();
    sandbox.git(&["switch", "-qc", "other"]);
    sandbox.replace(CART, "12", "15");
    sandbox.commit("Use a heavier box");
    sandbox.git(&["switch", "-q", "main"]);
    sandbox.replace(CART, "12", "9");
    sandbox.commit("Use a lighter box");
    sandbox
}

struct Dossier(Value);

/// Runs a recovery and checks what must hold of every one.
#[track_caller]
fn recover(sandbox: &Sandbox, flags: &[&str]) -> Dossier {
    let before = sandbox.contents(".");
    let run = sandbox.warlock(&[&["recover", "--report", "json"], flags].concat()).succeeds();
    assert!(sandbox.contents(".") == before, "the repository was written to");
    assert!(!run.out.contains(&made_up_token()[4..]) && !run.out.contains("plum-orchard"), "{}", run.out);

    let dossier = Dossier(run.json());
    let exists = |list, id: &Value| dossier.list(list).iter().any(|item| item["id"] == *id);
    for record in dossier.list("evidence") {
        let digest: String =
            Sha256::digest(text(&record["content"])).iter().map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(record["sha256"], digest);
        assert!(text(&record["id"]).starts_with(&format!("ev_{}_", text(&record["source"]))), "{record}");
    }
    for claim in dossier.list("claims") {
        let cited = claim["evidence"].as_array().unwrap();
        assert!(cited.iter().all(|id| exists("evidence", id)), "{claim}");
        assert!(claim["kind"] == "UNKNOWN" || !cited.is_empty(), "{claim}");
        assert!(claim["kind"] == "FACT" || claim["rationale"] != "", "{claim}");
        assert!(claim["kind"] != "INFERENCE" || claim["limits"] != "", "{claim}");
    }
    assert!(!dossier.list("recommendations").is_empty());
    for step in dossier.list("recommendations") {
        let claims = step["claims"].as_array().unwrap();
        assert!(!claims.is_empty() && claims.iter().all(|id| exists("claims", id)), "{step}");
        assert!(!DESTRUCTIVE.iter().any(|word| text(&step["text"]).contains(word)), "{step}");
    }
    dossier.unknown("The original goal is unknown").unknown("Whether the tests pass now");
    dossier
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

impl Dossier {
    fn list(&self, name: &str) -> &[Value] {
        self.0[name].as_array().unwrap()
    }

    #[track_caller]
    fn claims(&self, kind: &str, words: &str) -> &Self {
        let of_kind = self.list("claims").iter().filter(|claim| claim["kind"] == kind);
        let said: Vec<&str> = of_kind.map(|claim| text(&claim["text"])).collect();
        assert!(said.iter().any(|claim| claim.contains(words)), "no {kind} with {words:?} in {said:#?}");
        self
    }

    #[track_caller]
    fn fact(&self, words: &str) -> &Self {
        self.claims("FACT", words)
    }

    #[track_caller]
    fn inference(&self, words: &str) -> &Self {
        self.claims("INFERENCE", words)
    }

    #[track_caller]
    fn unknown(&self, words: &str) -> &Self {
        self.claims("UNKNOWN", words)
    }

    #[track_caller]
    fn nothing_from(&self, rule: &str) -> &Self {
        assert_eq!(self.list("claims").iter().find(|claim| claim["rule"] == rule), None);
        self
    }

    /// `number` counts from 1.
    #[track_caller]
    fn step(&self, number: usize, words: &str) -> &Self {
        let steps: Vec<&str> = self.list("recommendations").iter().map(|step| text(&step["text"])).collect();
        assert!(
            steps.get(number - 1).is_some_and(|step| step.contains(words)),
            "want {words:?} at {number}: {steps:#?}"
        );
        self
    }

    #[track_caller]
    fn warns(&self, words: &str) -> &Self {
        assert!(
            self.list("warnings").iter().any(|warning| text(warning).contains(words)),
            "{}",
            self.0["warnings"]
        );
        self
    }

    #[track_caller]
    fn diff(&self, path: &str, area: &str) -> &str {
        text(&self.diff_record(path, area)["content"])
    }

    #[track_caller]
    fn diff_record(&self, path: &str, area: &str) -> &Value {
        let diffs = self.changes_to(path).flat_map(|change| change["diffs"].as_array().unwrap());
        let Some(diff) = diffs.into_iter().find(|diff| diff["area"] == area) else {
            panic!("{path} has no {area} diff: {:#}", self.0["changes"]);
        };
        self.record(&diff["evidence"])
    }

    fn changes_to(&self, path: &str) -> impl Iterator<Item = &Value> {
        self.list("changes").iter().filter(move |change| change["path"] == path)
    }

    #[track_caller]
    fn record(&self, id: &Value) -> &Value {
        self.list("evidence").iter().find(|record| record["id"] == *id).unwrap()
    }

    /// The first claim of a rule, and all that it cites.
    #[track_caller]
    fn cited_by(&self, rule: &str) -> (&Value, String) {
        let claim = self.list("claims").iter().find(|claim| claim["rule"] == rule).unwrap();
        let cited = claim["evidence"].as_array().unwrap().iter().map(|id| text(&self.record(id)["content"]));
        (claim, cited.collect::<Vec<_>>().join("\n"))
    }
}
