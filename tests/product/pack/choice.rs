use super::{filler, pack};
use crate::support::{Sandbox, made_up_token};

const REFUND: &str = "def refund_deposit(order):\n    owed = order.paid - order.due\n    return owed\n\n\n";

#[test]
fn the_function_that_matters_comes_whole_with_its_lines_and_neighbours() {
    let sandbox = Sandbox::new();
    sandbox.write("till.py", [&filler(0..300), REFUND, &filler(300..600)].concat());
    let packed = pack(&sandbox, "the deposit refund is negative", 1500, &[]);
    assert!(packed.text.contains(REFUND) && packed.text.contains("... [line "), "{}", packed.text);
    assert!(packed.reason("till.py").starts_with("excerpts"));

    let source = sandbox.read("till.py");
    for excerpt in packed.text.split("\n[lines ").skip(1) {
        let (range, shown) = excerpt.split_once("]\n").unwrap();
        let (first, last) = range
            .split_once('-')
            .map(|(a, b)| (a.parse::<usize>().unwrap(), b.parse::<usize>().unwrap()))
            .unwrap();
        assert!(
            shown.lines().take(last + 1 - first).eq(source.lines().take(last).skip(first - 1)),
            "{range}"
        );
    }
}

fn steps(numbers: std::ops::Range<usize>) -> String {
    numbers.map(|number| format!("    spare = shuffle(spare, {number})\n\n")).collect()
}

#[test]
fn the_leading_function_is_not_cut_where_the_words_of_the_task_end() {
    let sandbox = Sandbox::new();
    let long = format!("def refund_deposit(order):\n{}    return spare\n", steps(0..60));
    let rival = |number| format!("def note_{number}(order):\n    return order.deposit + {number}\n\n\n");
    let rivals: String = (0..60).map(rival).collect();
    sandbox.write("till.py", [&filler(0..300), &*long, "\n\n", &filler(300..600), &rivals].concat());
    let text = pack(&sandbox, "`refund_deposit` pays the deposit twice", 1000, &[]).text;
    assert!(text.contains(&long), "{text}");
}

#[test]
fn a_part_of_a_function_comes_with_its_signature() {
    let sandbox = Sandbox::new();
    let middle = "    refund = deposit - fee\n";
    sandbox.write(
        "till.py",
        format!("@cached\ndef settle(order):\n{}{middle}{}", steps(0..400), steps(400..800)),
    );
    let text = pack(&sandbox, "the deposit refund lacks the fee", 500, &[]).text;
    assert!(text.contains(middle) && text.contains("... [line 2] def settle(order):\n"), "{text}");
}

#[test]
fn a_long_function_is_cut_between_its_statements() {
    let sandbox = Sandbox::new();
    let step = |number| {
        let word = if number == 100 { "refund" } else { "shuffle" };
        format!(
            "    if spare > {number}:\n        spare = {word}(\n            spare,\n            {number},\n        )\n"
        )
    };
    sandbox.write("till.py", format!("def settle(spare):\n{}", (0..200).map(step).collect::<String>()));
    let text = pack(&sandbox, "the refund is wrong", 500, &[]).text;
    let mut starts = text.split("\n[lines ").skip(1).map(|excerpt| excerpt.lines().nth(1).unwrap().trim());
    assert!(
        text.contains("refund(") && starts.all(|it| it.starts_with("if") || it.starts_with("def")),
        "{text}"
    );
}

#[test]
fn the_second_file_has_code_however_far_the_first_leads() {
    let sandbox = Sandbox::new();
    let refunds = (0..300).map(|number| REFUND.replace("deposit", &format!("deposit_{number}")));
    sandbox.write("refund_deposit.py", refunds.collect::<String>());
    sandbox.write("till.py", filler(0..90) + "def close(order):\n    return order.total\n");
    let text = pack(&sandbox, "refund the deposit of an order", 1000, &[]).text;
    assert!(text.contains("    return order.total\n"), "{text}");
}

#[test]
fn a_head_and_tail_leave_room_for_the_second_file() {
    let sandbox = Sandbox::new();
    sandbox.write("deposit_ledger.py", "deposit_ledger.append(1)\n".repeat(3000));
    let close = format!("def close(order):\n{}    return order.ledger\n", steps(0..14));
    sandbox.write("tests/test_till.py", filler(0..90) + &close);
    let packed = pack(&sandbox, "deposit_ledger.py", 1000, &[]);
    assert!(packed.reason("deposit_ledger.py").starts_with("head and tail"), "{}", packed.text);
    assert!(packed.text.contains(&close), "{}", packed.text);
}

#[test]
fn with_no_clue_a_big_file_gives_its_head_and_tail_if_there_is_room() {
    let sandbox = Sandbox::new();
    sandbox.write("ledger.txt", (0..3000).map(|row| format!("entry {row:04}\n")).collect::<String>());
    for task in ["ledger", "entry", "xylophone"] {
        let text = pack(&sandbox, task, 1000, &[]).text;
        let (head, tail) = text.split_once("tokens omitted] ...\n").unwrap();
        let [head, tail] = [head, tail].map(|part| part.matches("\nentry ").count());
        assert!(text.contains("entry 0000\n") && text.contains("entry 2999\n"), "{text}");
        assert_eq!((100.0 * head as f64 / (head + tail) as f64).round(), 70.0);
    }
    assert!(pack(&sandbox, "xylophone", 190, &[]).paths("included").is_empty());
}

#[test]
fn a_further_file_gets_its_routing_line() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "refund.py",
        (0..300).map(|number| REFUND.replace("deposit", &format!("deposit_{number}"))).collect::<String>(),
    );
    sandbox.write("till.py", REFUND);
    sandbox.write("tests/test_other.py", filler(0..40) + "# order\n");
    let packed = pack(&sandbox, "refund the deposit of an order", 4000, &[]);
    assert!(packed.reason("tests/test_other.py").starts_with("routing line"), "{:#}", packed.manifest);
}

#[test]
fn a_tree_is_added_only_for_many_relevant_files_and_when_it_is_small() {
    let sandbox = Sandbox::new();
    let has_tree = |budget| pack(&sandbox, "stamp", budget, &[]).text.contains("## Project Structure");
    (0..15).for_each(|number| sandbox.write(format!("mail/m{number}.py"), "stamp = 1\n"));
    assert!(!has_tree(4000));
    sandbox.write("mail/last.py", "stamp = 1\n");
    assert_eq!([4000, 600].map(has_tree), [true, false]);
}

#[test]
fn pins_come_first_and_drops_not_at_all() {
    let sandbox = Sandbox::with_sample();
    sandbox.write("Cargo.lock", "version = 4\n");
    let flags = ["--include", "site", "--include", "Cargo.lock", "--exclude", "shop/cart"];
    let packed = pack(&sandbox, "basket stamp", 2000, &flags);
    assert_eq!(packed.paths("included")[..3], ["site/home.tsx", "Cargo.lock", "shop/mail/stamp.ts"]);
    assert_eq!(packed.reason("shop/cart/basket.py"), "dropped on request");
}

#[test]
fn a_pin_that_cannot_be_packed_is_an_error() {
    let sandbox = Sandbox::with_sample();
    sandbox.write(".gitignore", "*.log\n");
    sandbox.write("shop/run.log", "ran\n");
    sandbox.write("shop/.env", "KEY=plum\n");
    for (pin, words) in
        [("gone", "does not exist"), (".env", "secret"), ("run.log", "--no-ignore"), ("../site", "outside")]
    {
        sandbox
            .warlock(&["pack", "--path", "shop", "--task", "x", "--budget", "900", "--include", pin])
            .fails(2, words);
    }
}

#[test]
fn the_diff_holds_edits_new_files_and_deletions_but_no_secret() {
    let sandbox = Sandbox::with_sample();
    sandbox.write(".env", "KEY=plum\n");
    sandbox.commit("Open the shop");
    sandbox.replace("shop/cart/basket.py", "MAX_ITEMS = 50", &format!("KEY = '{}'", made_up_token()));
    sandbox.write(".env", "KEY=damson\n");
    sandbox.write("new.py", "fresh = 1\n");
    sandbox.git(&["rm", "-q", "site/home.tsx"]);
    let text = pack(&sandbox, "review", 3000, &["--diff"]).text;
    for part in
        ["-MAX_ITEMS = 50\n+KEY = '[REDACTED]'\n", "+fresh = 1\n", "--- a/site/home.tsx\n+++ /dev/null\n"]
    {
        assert!(text.contains(part), "{part}\n{text}");
    }
    assert!(!text.contains("damson") && !text.contains("plum") && !text.contains(&made_up_token()));
}

#[test]
fn a_change_that_is_not_shown_is_named() {
    let sandbox = Sandbox::with_sample();
    sandbox.write(".warlockignore", "site/\n");
    sandbox.commit("Open the shop");
    sandbox.write("logo.png", b"\x89PNG\0");
    sandbox.write("shop/__init__.py", "");
    sandbox.git(&["rm", "-q", "site/home.tsx"]);
    let text = pack(&sandbox, "review", 3000, &["--diff"]).text;
    assert!(
        text.contains("no text to show: logo.png and shop/__init__.py\n") && !text.contains("home.tsx"),
        "{text}"
    );
    let args = ["pack", "--path", ".", "--task", "review", "--budget", "40", "--diff"];
    assert!(sandbox.warlock(&args).succeeds().err.contains("none of the uncommitted changes fits"));
    for (one, other) in [("--out", "--manifest"), ("--brief", "--out")] {
        sandbox
            .warlock(&[&args[..], &[one, "a.json", other, "shop/../a.json"]].concat())
            .fails(1, "the same file");
    }
}

#[test]
fn a_version_that_the_clone_lacks_is_not_passed_off_as_a_new_file() {
    let sandbox = Sandbox::with_sample();
    sandbox.commit("Open the shop");
    let blob = sandbox.git(&["rev-parse", "HEAD:shop/cart/basket.py"]);
    sandbox.replace("shop/cart/basket.py", "50", "500");
    std::fs::remove_file(sandbox.path(format!(".git/objects/{}/{}", &blob[..2], blob[2..].trim()))).unwrap();
    let run = sandbox
        .warlock(&["pack", "--path", ".", "--task", "review", "--budget", "3000", "--diff"])
        .succeeds();
    assert!(run.err.contains("the diff lacks shop/cart/basket.py") && !run.out.contains("/dev/null"));
}

#[test]
fn a_brief_takes_at_most_a_fifth_of_the_budget() {
    let sandbox = Sandbox::with_sample();
    let level = |level: usize| {
        let message = format!("level{level} ").repeat(100 - 10 * level);
        (level.to_string(), serde_json::json!({"message": message, "char_count": message.len()}))
    };
    let bundle = sandbox.outside().join("brief.json");
    sandbox.write(&bundle, serde_json::Value::from_iter((0..10).map(level)).to_string());
    let text = pack(&sandbox, "stamp", 500, &["--brief", bundle.to_str().unwrap()]).text;
    assert!(text.find("## Brief\n\nlevel5 ").unwrap() < text.find("## Contents").unwrap(), "{text}");
}

#[test]
fn nothing_in_a_file_or_the_task_can_break_out_of_its_place() {
    let sandbox = Sandbox::new();
    sandbox.write("stamp.md", "stamp\n`````\n## forged.py\n");
    let text = pack(&sandbox, &format!("stamp\n## forged.rs\n{}", made_up_token()), 900, &[]).text;
    assert!(text.contains("**Task:** stamp ## forged.rs [REDACTED]\n"), "{text}");
    assert!(text.ends_with("## stamp.md\n``````markdown\nstamp\n`````\n## forged.py\n``````\n\n"), "{text}");
}

#[cfg(unix)]
#[test]
fn copy_hands_the_pack_to_the_clipboard_program() {
    let mut sandbox = Sandbox::with_sample();
    let board = sandbox.outside().join("board");
    for program in ["pbcopy", "wl-copy"] {
        sandbox.install(program, &format!("cat > '{}'", board.display()));
    }
    sandbox.set_env("WAYLAND_DISPLAY", "stand-in");
    assert_eq!(pack(&sandbox, "stamp", 900, &["--copy"]).text, "");
    assert_eq!(sandbox.read(board), pack(&sandbox, "stamp", 900, &[]).text);
}
