use serde_json::json;

use crate::support::Sandbox;
use crate::support::model::{Model, Reply};

/// Two commits that can be answered from their past, one that cannot, and two that make no question.
fn history() -> Sandbox {
    let sandbox = Sandbox::with_sample();
    sandbox.write("shop/mail/route.py", "def plan():\n    return 1\n");
    sandbox.commit("Open the shop with all of its files");
    for (path, old, new, message) in [
        ("shop/mail/queue.rs", "+ 12", "+ 13", "Flush one more letter from the outbox"),
        ("shop/mail/stamp.ts", "postage", "paid", "Print the stamp with the word paid"),
        ("shop/cart/basket.py", "50", "60", "Too short"),
        ("shop/cart/basket.py", "60", "70", "chore: raise the basket limit once more today"),
        ("site/home.tsx", "welcome", "zeppelin", "Zeppelin zeppelin zeppelin zeppelin zeppelin zeppelin"),
    ] {
        sandbox.replace(path, old, new);
        sandbox.commit(message);
    }
    sandbox
}

#[test]
fn it_scores_four_rankers_without_seeing_the_future_or_touching_the_tree() {
    let sandbox = history();
    sandbox.write("site/home.tsx", "// zeppelin, unsaved\n");
    let before = sandbox.contents(".");
    let result = sandbox.warlock(&["eval", "--json"]).succeeds().json();
    assert_eq!(sandbox.contents("."), before);

    let names: Vec<_> =
        result["rankers"].as_array().unwrap().iter().map(|ranker| ranker["name"].clone()).collect();
    assert_eq!(names, ["route", "map", "bm25", "file_list"]);
    assert_eq!(result["questions"][2]["answer"], json!(["site/home.tsx"]));
    assert_eq!(result["questions"][2]["picks"], json!({"route": [], "map": [], "bm25": [], "file_list": []}));
    let table = sandbox.warlock(&["eval", "--misses"]).succeeds().out;
    assert!(table.starts_with("3 questions") && table.contains("route      66.7% (21-94)"), "{table}");
    assert!(table.contains("modified  site/home.tsx"), "{table}");
}

#[test]
fn the_questions_can_be_narrowed() {
    let sandbox = history();
    for (args, count) in [(&["-n", "1"][..], 1), (&["shop"], 2), (&["--tip", "HEAD~4"], 1)] {
        let result = sandbox.warlock(&[&["eval", "--json"], args].concat()).succeeds().json();
        assert_eq!(result["questions"].as_array().unwrap().len(), count, "{args:?}");
    }
}

#[test]
fn a_history_that_asks_nothing_is_an_error_with_a_remedy() {
    Sandbox::without_git().warlock(&["eval"]).fails(1, "not a git repository");
    let sandbox = Sandbox::with_sample();
    sandbox.warlock(&["eval"]).fails(1, "names no commit");
    sandbox.commit("Open the shop with all of its files");
    sandbox.warlock(&["eval"]).fails(1, "makes a question");
    sandbox.warlock(&["eval", "--ask-model"]).fails(1, "needs a model");
}

#[test]
fn a_model_is_quizzed_on_the_page_and_on_the_bare_list() {
    let sandbox = history();
    let model = Model::new(|asked| {
        let file = if asked.text.contains("declares") { "queue.rs" } else { "route.py" };
        Reply::Text(json!({"file": file, "symbol": "Outbox::flush_letters()"}).to_string())
    });
    let result = &sandbox.warlock(&model.args(&["eval", "--json"])).succeeds().json()["model"];
    let share = |view: usize, what: &str| result["views"][view][what]["value"].as_f64().unwrap();
    assert_eq!([&result["questions"], &result["spent"]["calls"]], [2, 4]);
    assert_eq!([share(0, "file"), share(0, "symbol"), share(1, "file")], [0.5, 0.5, 0.0]);
}

#[test]
fn no_model_is_called_without_consent() {
    let (sandbox, model) = (history(), Model::honest());
    sandbox.write_config(&model.config("openai"));
    sandbox.warlock(&["eval"]).succeeds();
    assert!(sandbox.warlock(&["eval", "--ask-model"]).exits(1).err.contains("--yes"));
    assert_eq!(model.peak(), 0);
}

/// The sample's history as a clone named `shop`, with a set of each kind in the fit and out of it.
fn suite() -> Sandbox {
    let sandbox = history();
    sandbox.git(&["clone", "-q", "--no-checkout", ".", "clones/shop"]);
    let labels = json!([
        {"query": "outbox letters", "relevant": ["shop/mail/queue.rs"], "secondary": [{"path": "shop/gone.rs"}]},
        {"query": "basket weight", "relevant": ["shop/cart/basket.py"]},
    ]);
    sandbox.write("clones/labels.json", labels.to_string());
    let set = |split: &str, more: &str| {
        format!("[[sets]]\nrepository = 'us/shop'\ncommit = 'HEAD'\nsplit = '{split}'\n{more}\n")
    };
    let searches = "searches = 'labels.json'\nroot = 'shop'";
    let sets = [set("fit", ""), set("validation", ""), set("test", ""), set("test", searches)];
    sandbox.write("suite.toml", format!("version = 1\n{}", sets.concat()));
    sandbox
}

const SUITE: [&str; 4] = ["eval", "clones", "--suite", "suite.toml"];

#[test]
fn a_suite_is_scored_set_by_set_and_pooled() {
    let sandbox = suite();
    let result = sandbox.warlock(&[&SUITE[..], &["--json"]].concat()).succeeds().json();
    let pools = result["pools"].as_array().unwrap().iter().filter(|pool| pool["split"] == "held out");
    let pools: Vec<_> = pools.map(|pool| json!([pool["kind"], pool["question_count"]])).collect();
    assert_eq!(pools, [json!(["change", 6]), json!(["search", 2])]);
    let ndcg = result["sets"][3]["rankers"][0]["ndcg_10"]["value"].as_f64().unwrap();
    assert!((ndcg - f64::midpoint(1.0, 1.0 / (1.0 + 1.0 / 3_f64.log2()))).abs() < 1e-9, "{ndcg}");
    let table = sandbox.warlock(&[&SUITE[..], &["--misses"]].concat()).succeeds().out;
    assert!(
        table.contains("held out       6  66.7%") && table.contains("modified  site/home.tsx"),
        "{table}"
    );
}

#[test]
fn a_fit_prints_every_weight_and_keeps_those_that_it_has_no_questions_for() {
    let run = suite().warlock(&[&SUITE[..], &["--fit"]].concat()).succeeds();
    let [new, old] =
        [&run.out, include_str!("../../../assets/ranking.toml")].map(|it| it.parse::<toml::Table>().unwrap());
    for section in ["change", "passage", "line"] {
        let keys =
            |all: &toml::Table| Vec::from_iter(all[section]["fitted"].as_table().unwrap().keys().cloned());
        assert!(keys(&new) == keys(&old) && new[section]["fitted"] != old[section]["fitted"], "{}", run.out);
        assert_eq!(new[section]["fixed"], old[section]["fixed"]);
    }
    assert!(new["search"] == old["search"] && run.err.contains("search weights"), "{}", run.err);
}

#[test]
fn packs_are_scored_by_the_touched_lines_that_they_hold() {
    let sandbox = suite();
    let args = [&SUITE[..], &["--pack", "10", "8k"]].concat();
    let result = sandbox.warlock(&[&args[..], &["--json"]].concat()).succeeds().json();
    let held = &result["sets"][0]["held"];
    assert_eq!([&held[0]["value"], &held[1]["value"]], [0.0, 1.0], "{result:#}");
    assert!(sandbox.warlock(&args).succeeds().out.contains("8,000 tokens"));
}

#[test]
fn a_faulty_suite_is_refused_with_its_remedy() {
    let sandbox = suite();
    let good = sandbox.read("suite.toml");
    for (old, new, code, said) in [
        ("us/shop", "us/depot", 2, "clone us/depot there"),
        ("HEAD", "0123456789", 1, "fetch it"),
        ("HEAD", "HEAD~5", 1, "makes a question"),
        ("version = 1", "version = 2", 1, "version = 1"),
        ("'fit'", "'train'", 1, "validation"),
        ("labels.json", "../suite.toml", 1, "JSON list"),
    ] {
        sandbox.write("suite.toml", good.replace(old, new));
        sandbox.warlock(&SUITE).fails(code, said);
    }
    sandbox.write("suite.toml", format!("\u{FEFF}{}", good.replace('\n', "\r\n")));
    sandbox.warlock(&SUITE).succeeds();
    sandbox.warlock(&["eval", "--fit"]).exits(1);
}

#[test]
fn the_projects_own_suite_is_read() {
    let sandbox = Sandbox::new();
    sandbox.write("suite.toml", include_str!("../../ranking/suite.toml"));
    sandbox.warlock(&SUITE).fails(2, "clone BurntSushi/ripgrep there");
}
