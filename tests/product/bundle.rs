//! `warlock bundle`, with `verify` and `show`.

use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

const MESSAGE: &str = " Déployer à 09:00 🚀\nThen run `drain_queue` from ops/drain.sh. ";
const OUTPUT: &str = "out/brief.json";
const FILL: [&str; 2] = ["--fill-missing", "repeat-last"];

fn version(level: usize) -> String {
    "é".repeat(40 - 4 * level)
}

fn marked() -> String {
    (1..10).map(|level| format!("--- {level} ---\n\n {}\n", version(level))).collect()
}

fn keyed(value: impl Fn(String) -> Value) -> Value {
    (1..10).map(|level| (level.to_string(), value(version(level)))).collect()
}

fn with_levels(levels: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::without_git();
    sandbox.write("message.json", json!({"author": 7, "message": MESSAGE}).to_string());
    sandbox.write("levels", levels);
    sandbox
}

fn build_to(sandbox: &Sandbox, output: &str, flags: &[&str]) -> Run {
    let inputs = ["bundle", "--message-file", "message.json", "--levels-file", "levels", "--output", output];
    sandbox.warlock(&[&inputs[..], flags].concat())
}

fn built(levels: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = with_levels(levels);
    build_to(&sandbox, OUTPUT, &FILL).succeeds();
    sandbox
}

#[test]
fn the_file_and_the_summary_have_their_promised_shapes() {
    let sandbox = with_levels(marked());
    let run = build_to(&sandbox, OUTPUT, &[]).succeeds();
    assert_eq!(run.err, "");
    let counts =
        json!({"0": 62, "1": 36, "2": 32, "3": 28, "4": 24, "5": 20, "6": 16, "7": 12, "8": 8, "9": 4});
    assert_eq!(
        run.json(),
        json!({"output": OUTPUT, "level_count": 10, "level_0_char_count": 62, "counts": counts, "bom": false})
    );
    let file = sandbox.read(OUTPUT);
    assert!(file.starts_with("{\n  \"0\": {\n    \"message\": \" Déployer à 09:00 🚀\\nThen"), "{file}");
    assert!(
        file.ends_with("  \"9\": {\n    \"message\": \"éééé\",\n    \"char_count\": 4\n  }\n}\n"),
        "{file}"
    );
}

#[test]
fn every_accepted_form_gives_the_same_bytes() {
    let expected = built(marked()).read(OUTPUT);
    let utf16 = format!("\u{FEFF}{}", marked().replace('\n', "\r\n"));
    for form in [
        utf16.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        format!("\u{FEFF}\n{}", marked().replace("--- 4 ---", "  ---LEVEL  4---")).into_bytes(),
        keyed(Value::from).to_string().into_bytes(),
        json!({"levels": keyed(|text| json!({"message": text, "char_count": 1}))}).to_string().into_bytes(),
        json!({"versions": keyed(Value::from)}).to_string().into_bytes(),
        expected.clone().into_bytes(),
    ] {
        assert_eq!(built(form).read(OUTPUT), expected);
    }
}

#[test]
fn each_fault_names_its_key_and_line_and_writes_nothing() {
    for (levels, named) in [
        ("--- 1 ---\na\n--- 01 ---\nb", r#"line 3: "01" is not a level"#),
        ("--- 1 ---\na\n\n--- level 10 ---", r#"line 4: "10" is not a level"#),
        ("--- -1 ---", r#"line 1: "-1" is not a level"#),
        ("--- ３ ---", r#"line 1: "３" is not a level"#),
        ("--- 2 ---\n--- 2 ---", r#"line 2: duplicate marker "2", first on line 1"#),
        ("\nDraft\n--- 1 ---", r#"line 2: text before the first marker, "Draft""#),
        ("--- 0 ---\nother", r#"line 1: level "0" differs from the message"#),
        ("{\n\"1\": \"a\",\n\"\\u0031\":\n\"b\"}", r#"line 3: duplicate member "1", first on line 2"#),
        ("{\"1\": {\n\"message\": \"a\",\n\"message\": \"b\"}}", r#"line 3: duplicate member "message""#),
        ("\n{\"levels\": {\n\"notes\": \"a\"}}", r#"line 3: "notes" is not a level"#),
        ("{\"levels\": {},\n\"1\": \"a\"}", r#"line 2: unknown key "1" beside "levels""#),
        ("{\"levels\": {},\n\"versions\": {}}", r#"line 2: both "levels" and "versions""#),
        (r#"{"4": null}"#, r#"line 1: level "4" holds null"#),
        (r#"{"4": {"message": 7}}"#, r#"line 1: level "4" holds a number"#),
        (r#"{"4": "\ud800"}"#, "half of a surrogate pair"),
        ("{\"1\": \"a\",\n}", "line 2: invalid JSON at column 1: trailing comma"),
        (r#"["a"]"#, "line 1: this is a list"),
    ] {
        let sandbox = with_levels(levels);
        build_to(&sandbox, OUTPUT, &FILL).fails(1, named);
        assert!(!sandbox.path("out").exists());
    }
}

#[test]
fn the_message_must_be_a_string_in_an_object() {
    let sandbox = with_levels(marked());
    for (message, named) in
        [("Plain words", "not a JSON object"), ("{}", "no \"message\""), (r#"{"message": []}"#, "is a list")]
    {
        sandbox.write("message.json", message);
        build_to(&sandbox, OUTPUT, &[]).fails(1, named);
    }
}

#[test]
fn gaps_are_listed_and_filled_only_on_request() {
    let sandbox = with_levels(r#"{"2": " kept\n", "8": "k"}"#);
    build_to(&sandbox, OUTPUT, &[]).fails(1, "missing levels 1, 3, 4, 5, 6, 7, 9");
    assert!(build_to(&sandbox, OUTPUT, &FILL).succeeds().err.contains("level 7 repeats level 2"));
    let show = |level| sandbox.warlock(&["bundle", "show", OUTPUT, "--level", level]).succeeds().out;
    assert_eq!(["1", "7", "9"].map(show), [MESSAGE, " kept\n", "k"]);
}

#[test]
fn nothing_is_replaced_without_force_and_an_input_never_is() {
    let sandbox = built(marked());
    let before = sandbox.contents(".");
    build_to(&sandbox, OUTPUT, &[]).fails(1, "--force");
    for output in ["levels", "./message.json", "new/../message.json"] {
        build_to(&sandbox, output, &["--force"]).fails(1, "is an input");
    }
    build_to(&sandbox, "out", &["--force"]).fails(2, "not a regular file");
    assert_eq!(sandbox.contents("."), before);
    assert!(!sandbox.path("new").exists());
    sandbox.replace("levels", "\n éééé\n", "\n new\n");
    build_to(&sandbox, OUTPUT, &["--force"]).succeeds();
    assert!(sandbox.read(OUTPUT).contains("\"new\""));
}

#[test]
fn doubtful_versions_are_warned_about_and_still_written() {
    let sandbox =
        with_levels("--- 1 ---\n9:00 drain_queue\n--- 2 ---\n10:00 flush_queue ops/flush.sh\n--- 9 ---");
    let err = build_to(&sandbox, OUTPUT, &FILL).succeeds().err;
    assert_eq!(
        err.lines().filter(|line| line.starts_with("warning")).collect::<Vec<_>>(),
        [
            "warning: level 2 is 14 characters longer than level 1",
            "warning: level 2 holds `ops/flush.sh`, `flush_queue` and `10:00`, which the message lacks",
            "warning: level 9 is empty"
        ]
    );
}

#[test]
fn verify_catches_each_kind_of_damage() {
    let verify = ["bundle", "verify", OUTPUT, "--message-file", "message.json"];
    assert_eq!(built(marked()).warlock(&verify).succeeds().json()["level_count"], 10);
    for (old, new, named) in [
        ("\"éééé\"", "\"ééé\"", "line 40: level \"9\" has 3 characters, not 4"),
        ("09:00", "10:00", "level \"0\" differs from the message"),
        ("\"5\"", "\"five\"", "missing level 5"),
        ("\"char_count\": 4\n", "\"char_count\": \"4\"\n", "no whole \"char_count\""),
        ("\n}\n", "", "invalid JSON"),
    ] {
        let sandbox = built(marked());
        sandbox.replace(OUTPUT, old, new);
        sandbox.warlock(&verify).fails(3, named);
    }
    Sandbox::without_git().warlock(&verify).fails(2, "does not exist");
}

#[test]
fn show_picks_the_fullest_version_that_fits() {
    let sandbox = built(marked());
    let show = |flags: &[&str]| sandbox.warlock(&[&["bundle", "show", OUTPUT], flags].concat());
    assert_eq!(show(&["--max-tokens", "16"]).succeeds().out, MESSAGE);
    assert_eq!(show(&["--max-tokens", "7"]).succeeds().out, version(3));
    show(&["--max-tokens", "0"]).fails(1, "raise --max-tokens to 1");
    show(&["--level", "10"]).fails(1, "--level");
    assert!(show(&[]).succeeds().out.ends_with("    9       1  éééé\n"));
}
