//! `warlock show` and `warlock refs`.

use serde_json::{Value, json};

use crate::support::{Sandbox, made_up_token};

const CACHE: &str = "\
pub struct Cache {
    hits: u32,
}

impl Cache {
    /// Counts a hit.
    pub fn get(&mut self) -> u32 {
        next_delay(self.hits)
    }
}

pub struct Pool;

impl Pool {
    pub fn get(&self) {}
}

pub fn next_delay(tries: u32) -> u32 {
    tries * 2
}
";
const GUIDE: &str =
    "# Guide\n\n## Getting started\n\nCall `next_delay`.\n\n### On Linux\n\nUse apt.\n\n## Limits\n\nNone.\n";

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("src/cache.rs", CACHE);
    sandbox.write(
        "src/retry.rs",
        "// next_delay is not called here.\nfn retry() {\n    next_delay_ms();\n    next_delay(1); // twice\n}\n",
    );
    sandbox.write("a_tests/test_retry.py", "def test_waits():\n    assert next_delay(1)\n");
    sandbox.write("guide.md", GUIDE);
    sandbox
}

#[track_caller]
fn show(sandbox: &Sandbox, args: &[&str]) -> Value {
    sandbox.warlock(&[&["show", "--json"], args].concat()).succeeds().json()
}

#[track_caller]
fn text(sandbox: &Sandbox, args: &[&str]) -> String {
    show(sandbox, args)["text"].as_str().unwrap().to_owned()
}

#[test]
fn a_symbol_comes_with_its_comment_however_it_is_spelled() {
    let sandbox = project();
    let method: String = CACHE.split_inclusive('\n').skip(5).take(4).collect();
    for suffix in ["#Cache.get", "#Cache::get", "::Cache::get", "#Cache.get()", "#cache::Cache::get"] {
        assert_eq!(text(&sandbox, &[&format!("src/cache.rs{suffix}")]), method, "{suffix}");
    }
    let shown = show(&sandbox, &["src/cache.rs#Cache.get"]);
    let expected = json!({
        "version": 1, "path": "src/cache.rs", "view": "symbol", "symbol": "Cache.get", "kind": "method",
        "state": null, "line_count": 20, "ranges": [{"start": 6, "end": 9}], "cut": false, "hash": shown["hash"],
        "unchanged": false, "text": method, "masked": false, "remarks": [], "notes": [],
    });
    assert_eq!(shown, expected);
    let plain = sandbox.warlock(&["show", "src/cache.rs#Cache.get"]).succeeds().out;
    let hash = shown["hash"].as_str().unwrap();
    assert_eq!(plain, format!("src/cache.rs:6-9 method Cache.get, hash {hash}\n{method}"));
    assert_eq!(show(&sandbox, &["src/cache.rs#Cache"])["remarks"], json!(["its methods: get 7-9"]));
}

#[test]
fn several_targets_come_in_order_and_a_bad_one_costs_no_other() {
    let sandbox = project();
    sandbox.warlock(&["note", "add", "--file", "src/cache.rs", "Hits are never reset."]).succeeds();
    let targets = ["guide.md#Limits", "src/cache.rs#next_dilay", "src/cache.rs:1", "src/cache.rs#Pool.get"];
    let run = sandbox.warlock(&[&["show"], &targets[..]].concat());
    let run = run.fails(4, "1 of 4 targets not shown: src/cache.rs#next_dilay");
    let places = ["None.", "[not shown: src/cache.rs#next_dilay: ", "pub struct Cache", "fn get(&self)"];
    assert!(places.map(|words| run.out.find(words).unwrap()).is_sorted(), "{}", run.out);
    assert_eq!(run.out.matches("Hits are never reset.").count(), 1);

    let listed = sandbox.warlock(&[&["show", "--json"], &targets[..]].concat()).exits(4).json();
    assert_eq!(listed["targets"][0]["shown"]["text"], show(&sandbox, &targets[..1])["text"]);
    assert!(listed["targets"][1]["error"].as_str().unwrap().contains("next_delay"));
    sandbox.warlock(&["show", "gone.rs", "lost.rs"]).fails(2, "2 of 2 targets");
}

#[test]
fn each_target_has_its_own_known_hash() {
    let sandbox = project();
    sandbox.write("copy.md", GUIDE);
    let known = format!("0,{}", show(&sandbox, &["guide.md"])["hash"].as_str().unwrap());
    let listed = show(&sandbox, &["copy.md", "guide.md", "--known", &known]);
    assert_eq!([0, 1].map(|at| &listed["targets"][at]["shown"]["unchanged"]), [false, true]);
    sandbox.warlock(&["show", "copy.md", "guide.md", "--known", "0"]).fails(1, "one for each");
}

#[test]
fn a_section_runs_to_the_next_heading_of_its_rank() {
    let sandbox = project();
    for target in ["guide.md#Getting started", "guide.md#getting-started"] {
        let section = text(&sandbox, &[target]);
        assert_eq!(
            section.trim_end(),
            "## Getting started\n\nCall `next_delay`.\n\n### On Linux\n\nUse apt."
        );
    }
}

#[test]
fn a_range_is_numbered_on_request_and_stops_at_the_end() {
    let sandbox = project();
    assert_eq!(text(&sandbox, &["src/cache.rs:2:5"]), "    hits: u32,\n");
    assert_eq!(text(&sandbox, &["src/cache.rs#L19-L99", "-n"]), "19\t    tries * 2\n20\t}\n");
    sandbox.warlock(&["show", "src/cache.rs:21-"]).fails(1, "has only 20 lines");
    sandbox.warlock(&["show", "src/cache.rs:9-3"]).fails(1, "not a range");
}

#[test]
fn an_outline_has_names_and_lines_and_no_bodies() {
    assert_eq!(
        text(&project(), &["src/cache.rs", "--outline"]),
        "1-3 struct Cache {hits}\n7-9 method Cache.get\n12 struct Pool\n15 method Pool.get\n18-20 function next_delay\n"
    );
}

#[test]
fn a_hash_outlives_edits_elsewhere_and_no_edit_within() {
    let sandbox = project();
    let first = show(&sandbox, &["src/cache.rs#next_delay"]);
    let again = ["show", "src/cache.rs#next_delay", "--known", first["hash"].as_str().unwrap()];
    sandbox.replace("src/cache.rs", "    hits: u32,\n", "    hits: u32,\n    misses: u32,\n");
    assert_eq!(sandbox.warlock(&again).succeeds().out, "unchanged: src/cache.rs:19-21\n");
    sandbox.replace("src/cache.rs", "* 2", "* 3");
    assert!(sandbox.warlock(&again).succeeds().out.contains("tries * 3"));
}

#[test]
fn a_cut_reply_names_the_range_that_completes_it() {
    let sandbox = project();
    let cut = show(&sandbox, &["src/cache.rs", "--max-chars", "60"]);
    assert_eq!(cut["remarks"][0], "cut; the rest is src/cache.rs:6-20, or ask for the outline");
    assert_eq!(cut["text"].as_str().unwrap().to_owned() + &text(&sandbox, &["src/cache.rs:6-20"]), CACHE);
}

#[test]
fn an_ambiguous_or_unknown_target_lists_the_near_matches() {
    let sandbox = project();
    sandbox.warlock(&["show", "src/cache.rs#get"]).fails(1, "one of Cache.get (7-9), Pool.get (15)");
    sandbox.warlock(&["show", "src/cache.rs#next_dealy"]).fails(1, "near matches: next_delay");
    sandbox.warlock(&["show", "lib/cahce.rs"]).fails(2, "near matches: src/cache.rs");
    sandbox.warlock(&["show", "src#Cache"]).fails(2, "src is a directory");
    sandbox.warlock(&["refs", "two words"]).fails(1, "is not a name");
    sandbox.warlock(&["refs", "Cache", "nowhere"]).fails(2, "nowhere");
}

#[test]
fn a_page_flags_the_lines_that_no_longer_hold() {
    let sandbox = project();
    let kind_of = |target| ["view", "state"].map(|key| show(&sandbox, &[target])[key].clone());
    assert_eq!(kind_of("src"), ["listing", "unpacted"]);
    sandbox.write("src/old.rs", "pub fn forget() {}\n");
    sandbox.warlock(&["pact"]).succeeds();
    assert_eq!(kind_of("src/WARLOCK.md"), ["page", "fresh"]);
    sandbox.replace("src/cache.rs", "* 2", "* 3");
    std::fs::remove_file(sandbox.path("src/old.rs")).unwrap();
    sandbox.write("src/new.rs", "pub fn greet() {}\n");
    let page = text(&sandbox, &["src"]);
    let line = |name: &str| page.lines().find(|line| line.starts_with(&format!("- `{name}`"))).unwrap();
    assert!(
        line("cache.rs").contains("stale: edited") && line("old.rs").contains("stale: removed"),
        "{page}"
    );
    assert!(!line("retry.rs").contains("stale") && !page.contains("<!--"), "{page}");
    assert!(page.contains("Not on the page: new.rs"), "{page}");
}

#[test]
fn a_path_starts_here_or_at_the_root_and_may_hold_a_separator() {
    let mut sandbox = project();
    sandbox.write("src/c#/note.cs", "class Note {}\n");
    assert_eq!(text(&sandbox, &["src/c#/note.cs#Note"]), "class Note {}\n");
    let absolute = sandbox.path("guide.md:1").to_str().unwrap().to_owned();
    sandbox.repo = sandbox.path("src");
    for target in ["../guide.md:1", "guide.md:1", &absolute] {
        assert_eq!(text(&sandbox, &[target]), "# Guide\n", "{target}");
    }
    assert_eq!(show(&sandbox, &["cache.rs"])["path"], "src/cache.rs");
}

#[test]
fn a_file_reads_alike_however_it_was_saved() {
    let sandbox = project();
    let read = || {
        [["show", "src/cache.rs#Cache.get"], ["refs", "next_delay"]]
            .map(|args| sandbox.warlock(&args).succeeds().out)
    };
    let expected = read();
    let windows = format!("\u{feff}{}", CACHE.replace('\n', "\r\n"));
    for bytes in [windows.encode_utf16().flat_map(u16::to_le_bytes).collect(), windows.into_bytes()] {
        sandbox.write("src/cache.rs", bytes);
        assert_eq!(read(), expected);
    }
}

#[test]
fn a_form_feed_stays_and_any_other_control_character_is_owned_up_to() {
    let sandbox = project();
    for (written, shown) in
        [("\x0c", "\x0c\n"), ("\x07", "\u{fffd}\n[control characters are shown as U+FFFD]\n")]
    {
        sandbox.write("src/gnu.c", format!("int a;\n{written}\n"));
        let out = sandbox.warlock(&["show", "src/gnu.c"]).succeeds().out;
        assert!(out.ends_with(&format!("int a;\n{shown}")), "{out}");
    }
}

#[test]
fn secrets_are_masked_or_refused_and_nothing_drives_the_terminal() {
    let sandbox = project();
    sandbox.write("src/login.py", format!("sign_in(\"{}\", \"\x1b[2J\")\n", made_up_token()));
    for args in [["show", "src/login.py"], ["refs", "sign_in"]] {
        let out = sandbox.warlock(&args).succeeds().out;
        assert!(out.contains("sign_in(\"[REDACTED]\"") && !out.contains('\x1b'), "{out}");
    }
    sandbox.write(".gitignore", "build/\n");
    for (path, content, words) in
        [(".env", "A=1\n", "never shown"), ("logo.png", "\0\0", "never shown"), ("build/a.rs", "", "ignored")]
    {
        sandbox.write(path, content);
        sandbox.warlock(&["show", path]).fails(2, words);
    }
}

#[test]
fn refs_lists_whole_names_in_code_with_the_product_first() {
    assert_eq!(
        project().warlock(&["refs", "next_delay"]).succeeds().out,
        "next_delay: 1 declaration, 3 uses (2 only possible)\nsrc/cache.rs:18-20 function next_delay\n\n\
         src/cache.rs\n  8 in Cache.get: next_delay(self.hits)\n\n\
         Possible, since the code does not settle them:\nsrc/retry.rs\n  4 in retry: next_delay(1);\n\
         a_tests/test_retry.py\n  2 in test_waits: assert next_delay(1)\n"
    );
}

#[test]
fn refs_narrows_by_type_path_and_limit() {
    let sandbox = project();
    let refs = |args: &[&str]| sandbox.warlock(&[&["refs", "--json"], args].concat()).succeeds().json();
    assert_eq!(refs(&["get"])["declaration_count"], 2);
    assert_eq!(
        refs(&["Pool::get"])["declarations"],
        json!([{"path": "src/cache.rs", "symbol": "Pool.get", "kind": "method", "start": 15, "end": 15}])
    );
    assert_eq!(
        refs(&["next_delay", "src/retry.rs"])["uses"],
        json!([{"path": "src/retry.rs", "line": 4, "within": "retry", "text": "next_delay(1);", "certainty": "possible"}])
    );
    let limited = sandbox.warlock(&["refs", "next_delay", "--limit", "2"]).succeeds().out;
    assert!(limited.contains("3 uses") && limited.contains("[2 more;"), "{limited}");
}

#[test]
fn a_cut_reply_claims_only_what_it_holds() {
    let sandbox = project();
    let outline = show(&sandbox, &["src/cache.rs", "--outline", "--max-chars", "50"]);
    assert_eq!([&outline["cut"], &outline["ranges"]], [&json!(true), &json!([{"start": 1, "end": 11}])]);
    assert_eq!(outline["remarks"][0], "cut; the rest is the outline of src/cache.rs:12-20");
    assert_eq!(
        show(&sandbox, &["src/cache.rs", "--max-chars", "5"])["ranges"],
        json!([{"start": 1, "end": 1}])
    );

    let first = show(&sandbox, &["src/cache.rs", "--max-chars", "60"]);
    let whole = ["show", "src/cache.rs", "--known", first["hash"].as_str().unwrap()];
    let again = [&whole[..], &["--max-chars", "60"]].concat();
    assert!(sandbox.warlock(&whole).succeeds().out.contains("tries * 2"));
    assert!(
        sandbox.warlock(&again).succeeds().out.starts_with("unchanged: src/cache.rs:1-5\n[cut; the rest")
    );
    sandbox.replace("src/cache.rs", "* 2", "* 3");
    assert!(sandbox.warlock(&again).succeeds().out.starts_with("src/cache.rs:1-5 file (cut), hash"));
}

#[test]
fn show_carries_the_notes_on_its_file() {
    let sandbox = project();
    sandbox.warlock(&["note", "add", "--file", "src/cache.rs", "Hits wrap around."]).succeeds();
    assert_eq!(show(&sandbox, &["src/cache.rs#Pool.get"])["notes"][0]["text"], "Hits wrap around.");
    assert_eq!(show(&sandbox, &["src/retry.rs"])["notes"], json!([]));
    sandbox.replace("src/cache.rs", "* 2", "* 3");
    let out = sandbox.warlock(&["show", "src/cache.rs:1"]).succeeds().out;
    assert!(out.ends_with("[note (stale): Hits wrap around.]\n"), "{out}");
}

#[test]
fn finding_nothing_is_no_error_and_a_path_may_be_a_file() {
    let sandbox = project();
    assert_eq!(sandbox.warlock(&["refs", "next_dealy"]).fails(0, "near matches: next_delay").out, "");
    assert_eq!(sandbox.warlock(&["route", "zebra"]).fails(0, "no file holds").out, "");
    let none = sandbox.warlock(&["refs", "next_dealy", "--json"]).succeeds().json();
    assert_eq!([&none["uses"], &none["near_matches"][0]], [&json!([]), &json!("next_delay")]);
    let routed =
        sandbox.warlock(&["route", "next_delay", "--path", "src/retry.rs", "--json"]).succeeds().json();
    assert_eq!([&routed["hits"][0]["path"], &routed["hits"][1]], [&json!("src/retry.rs"), &Value::Null]);
}

#[test]
fn a_private_member_is_found_by_its_name_and_recursion_is_a_use() {
    let sandbox = Sandbox::new();
    sandbox.write("store.ts", "class Store {\n  #load(n) { return this.#load(n - 1); }\n}\n");
    for name in ["Store.#load", "Store##load", "#load", "load"] {
        assert!(text(&sandbox, &[&format!("store.ts#{name}")]).trim().starts_with("#load(n)"), "{name}");
    }
    let found = sandbox.warlock(&["refs", "#load", "--json"]).succeeds().json();
    assert_eq!([&found["declaration_count"], &found["use_count"]], [1, 1]);
}
