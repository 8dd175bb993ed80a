//! `warlock show --focus`: the lines around a word, and all that leads to them.

use serde_json::json;

use crate::support::{Sandbox, made_up_token};

/// Each line `…` stands for seven lines that have nothing to do with the word, indented as it is.
fn padded(code: &str) -> String {
    let pad = |line: &str| line.replace('…', "idle();").repeat(if line.contains('…') { 7 } else { 1 });
    code.split_inclusive('\n').map(pad).collect()
}

/// The lines that a focus on `needle` keeps, without the padding.
#[track_caller]
fn kept(target: &str, code: &str) -> Vec<String> {
    let (sandbox, code) = (Sandbox::new(), padded(code));
    let path = target.split('#').next().unwrap();
    let focus = || sandbox.warlock(&["show", target, "--focus", "needle"]).succeeds().out;
    sandbox.write(path, format!("\u{feff}{}", code.replace('\n', "\r\n")));
    let as_windows_saves_it = focus();
    sandbox.write(path, &code);
    assert_eq!(focus(), as_windows_saves_it);
    let lines = as_windows_saves_it.lines().filter_map(|line| line.split_once('\t'));
    let numbered = lines.filter_map(|(number, line)| Some((number.parse::<usize>().ok()?, line)));
    numbered
        .inspect(|(number, line)| assert_eq!(code.lines().nth(number - 1), Some(*line)))
        .map(|(_, line)| line.trim().to_owned())
        .filter(|line| line != "idle();")
        .collect()
}

#[test]
fn the_signature_and_the_branches_that_lead_to_a_match_are_kept() {
    let python = "def ship(\n    order,\n    rush,\n):\n    …\n    if order.free:\n        …\n    for box in order:\n        \
        if box.small:\n            …\n        else:\n            …\n            text = '''\nmargin\n'''\n            …\n            \
        Needle(box)\n            …\n";
    let expected =
        ["def ship(", "order,", "rush,", "):", "for box in order:", "if box.small:", "else:", "Needle(box)"];
    assert_eq!(kept("a.py#ship", python), expected);

    let rust = "fn ship() {\n    …\n    if rush\n        && paid\n    {\n        …\n    } else if late {\n        …\n        \
        // a needle\n        …\n    }\n}\n";
    assert_eq!(
        kept("a.rs", rust),
        ["fn ship() {", "if rush", "&& paid", "{", "} else if late {", "// a needle"]
    );

    let go = "package a\n\nfunc ship() {\n\t…\n\tswitch size {\n\tcase 1:\n\t\t…\n\tcase 2:\n\t\t…\n\t\tneedle()\n\t\t…\n\t}\n}\n";
    assert_eq!(kept("a.go#ship", go), ["func ship() {", "switch size {", "case 2:", "needle()"]);

    let c = "void ship(void)\n{\n    …\n    if (rush)\n    {\n        …\n    }\n    else\n    {\n        …\n#define X 1\n        \
        …\n        needle();\n        …\n    }\n}\n";
    assert_eq!(kept("a.c#ship", c), ["void ship(void)", "{", "if (rush)", "{", "else", "{", "needle();"]);
}

#[test]
fn every_gap_is_marked_and_only_what_is_quoted_counts_as_masked() {
    let sandbox = Sandbox::new();
    let code = format!("def ship():\n    key = '{}'\n    …\n    needle()\n    …\n", made_up_token());
    sandbox.write("a.py", padded(&code));
    let focus = |args: &[&str]| sandbox.warlock(&[&["show", "a.py#ship", "--focus"], args].concat());
    let shown = focus(&["needle", "--json"]).succeeds().json();
    let text = "1\tdef ship():\n...\t[6 lines]\n8\t    idle();\n9\t    idle();\n10\t    needle()\n11\t    idle();\n\
        12\t    idle();\n...\t[5 lines]\n";
    assert_eq!((&shown["text"], &shown["masked"]), (&json!(text), &json!(false)));
    assert_eq!(shown["ranges"], json!([{"start": 1, "end": 1}, {"start": 8, "end": 12}]));
    assert_eq!(focus(&["key", "--json"]).succeeds().json()["masked"], true);
    assert!(focus(&[&made_up_token()[..12]]).succeeds().out.contains("around 0 lines"));

    let missing = focus(&["Needle"]).succeeds().out;
    assert!(missing.starts_with("a.py:1-17 function ship, around 0 lines with `Needle`"), "{missing}");
    let cut = focus(&["needle", "--max-chars", "50"]).succeeds().out;
    assert!(cut.contains("the rest is a.py:9-17"), "{cut}");
    focus(&[" "]).fails(1, "the focus is empty");
    sandbox.warlock(&["show", ".", "--focus", "needle"]).fails(1, "is a directory");
}
