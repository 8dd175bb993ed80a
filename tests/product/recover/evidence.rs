//! A record holds what its claim and its caption say.

use serde_json::json;

use super::{CART, diverged, project, recover};
use crate::support::{Sandbox, made_up_token};

#[test]
fn a_deletion_is_captioned_with_the_lines_that_went() {
    let sandbox = project();
    sandbox.replace(CART, "\n    def item_count(self):\n        return len(self.items)\n", "");
    std::fs::remove_file(sandbox.path("shop/queue.rs")).unwrap();
    let dossier = recover(&sandbox, &[]);
    assert_eq!(dossier.diff_record(CART, "unstaged")["locator"], "shop/cart.py:9-11 (unstaged, removed)");
    let whole = dossier.diff_record("shop/queue.rs", "unstaged");
    assert_eq!(whole["locator"], "shop/queue.rs:1-3 (unstaged, removed)");
}

#[test]
fn a_change_that_cannot_be_seen_is_named() {
    let sandbox = project();
    sandbox.write(CART, sandbox.read(CART).replace('\n', "\r\n"));
    sandbox.write("shop/post.py", format!("\u{FEFF}{}", sandbox.read("shop/post.py")));
    sandbox.write("shop/queue.rs", sandbox.read("shop/queue.rs").trim_end());
    let dossier = recover(&sandbox, &[]);
    dossier.fact("shop/cart.py is modified, not staged: only its line ends or its encoding differ");
    assert!(dossier.diff(CART, "unstaged").contains("(line ends change to CRLF)"));
    assert!(dossier.diff("shop/post.py", "unstaged").contains("(a byte order mark is added)"));
    assert!(dossier.diff("shop/queue.rs", "unstaged").ends_with("+}\n\\ No newline at end of file\n"));
}

#[test]
fn a_file_in_utf16_is_compared_as_text() {
    let sandbox = project();
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    sandbox.write("rates.py", utf16("\u{FEFF}LOW = 1\r\nHIGH = 2\r\n"));
    sandbox.commit("Add the rates");
    sandbox.write("rates.py", utf16("\u{FEFF}LOW = 1\r\nHIGH = 3\r\n"));
    assert!(recover(&sandbox, &[]).diff("rates.py", "unstaged").contains("-HIGH = 2\n+HIGH = 3\n"));
}

#[test]
fn an_edit_to_a_masked_value_is_an_edit() {
    let (sandbox, token) = (project(), made_up_token());
    sandbox.write("keys.py", format!("LOGIN = '{token}a'\n"));
    sandbox.commit("Add the key");
    sandbox.write("keys.py", format!("LOGIN = '{token}b'\n"));
    let dossier = recover(&sandbox, &[]);
    dossier.fact("keys.py is modified, not staged: changed `LOGIN`");
    assert!(dossier.diff("keys.py", "unstaged").contains("-LOGIN = '[REDACTED]'\n+LOGIN = '[REDACTED]'\n"));
    let change = dossier.changes_to("keys.py").next().unwrap();
    assert_eq!([&change["added"], &change["removed"]], [1, 1]);
}

#[test]
fn a_conflict_with_a_deletion_shows_what_the_other_side_did() {
    let sandbox = diverged();
    sandbox.git(&["rm", "-q", CART]);
    sandbox.commit("Give up the cart");
    sandbox.try_git(&["merge", "other"]);
    let dossier = recover(&sandbox, &[]);
    dossier.step(1, "Decide whether to keep shop/cart.py");
    let diff = dossier.diff(CART, "conflicted");
    assert!(diff.contains("deleted by us") && diff.contains("+    return grams + 15"), "{diff}");
}

#[test]
fn a_healed_page_is_to_be_staged() {
    let sandbox = project();
    sandbox.pact();
    sandbox.commit("Describe the shop");
    sandbox.git(&["branch", "other"]);
    for branch in ["other", "main"] {
        sandbox.git(&["switch", "-q", branch]);
        sandbox.write(format!("shop/rates_{branch}.py"), format!("def rate_{branch}():\n    return 1\n"));
        sandbox.pact();
        sandbox.commit("Add a rate");
    }
    sandbox.try_git(&["merge", "other"]);
    recover(&sandbox, &[]).step(1, "Heal the conflict in");
    sandbox.pact();
    recover(&sandbox, &[]).step(1, "shop/WARLOCK.md, where no markers are left, with `git add`");
}

#[test]
fn each_file_of_a_claim_has_its_own_marks() {
    let sandbox = project();
    sandbox.write(
        "shop/label.py",
        "import shop.cart\n\n\ndef label(items):\n    grams = 0\n    return shop.cart.basket_weight(items)\n",
    );
    sandbox.commit("Print labels");
    sandbox.replace(CART, "basket_weight", "gross_weight");
    let dossier = recover(&sandbox, &[]);
    let mark = |path, line| json!({"path": path, "line": line});
    let marks = [mark("shop/label.py", 6), mark("shop/post.py", 1), mark("shop/post.py", 5)];
    assert_eq!(dossier.cited_by("removed_name").0["marks"], json!(marks));
}

#[test]
fn the_test_command_is_that_of_the_changed_language() {
    let sandbox = Sandbox::new();
    sandbox.write("go.mod", "module example.test/shop\n");
    sandbox.write("tox.ini", "[pytest]\n");
    sandbox.write("web/package.json", r#"{"scripts": {"test": "vitest"}}"#);
    sandbox.commit("Start");
    sandbox.write("web/a.js", "go()\n");
    recover(&sandbox, &[]).step(1, "Run the tests: `sh -c \"cd web && npm test\"`.");
    sandbox.write("a.pyi", "x: int\n");
    recover(&sandbox, &[]).step(1, "Run the tests: `pytest` and `sh -c");
}

#[test]
fn the_test_command_is_the_projects_own_and_its_evidence_names_it() {
    let package = ("package.json", r#"{"scripts": {"test": "vitest"}}"#);
    let long = format!("[project]\n{}[tool.pytest]\n", "# filler\n".repeat(80));
    let declared = r#"{"packageManager": "pnpm@9.1.0", "scripts": {"test": "vitest"}}"#;
    for (files, command, sign) in [
        (vec![package], "npm test", "vitest"),
        (vec![package, ("yarn.lock", "")], "yarn test", "yarn.lock"),
        (vec![package, ("bun.lock", "")], "bun run test", "bun.lock"),
        (vec![("package.json", declared), ("yarn.lock", "")], "pnpm test", "pnpm@9"),
        (vec![("pyproject.toml", &long)], "pytest", "[tool.pytest]"),
        (vec![("pyproject.toml", &long), ("uv.lock", "")], "uv run pytest", "uv.lock"),
        (vec![("build.gradle", ""), ("gradlew", "")], "./gradlew test", "gradlew"),
        (vec![("Makefile", "latest:\n\ttrue\ntest:\n\ttrue\n")], "make test", "\ntest:"),
    ] {
        let sandbox = Sandbox::new();
        files.iter().for_each(|(path, content)| sandbox.write(path, content));
        sandbox.commit("Begin");
        let dossier = recover(&sandbox, &[]);
        dossier.inference(&format!("run with `{command}`"));
        let (_, cited) = dossier.cited_by("test_command");
        assert!(cited.contains(sign), "{cited}");
    }
}

#[test]
fn every_step_is_given_and_exported() {
    let sandbox = project();
    sandbox.replace(CART, "12", "13");
    sandbox.git(&["stash", "-q"]);
    sandbox.replace(CART, "basket_weight", "gross_weight");
    sandbox.write("shop/gift.py", "def wrap_gift():\n    breakpoint()  # TODO: ribbons\n");
    sandbox.write("shop/broken.py", "def (:\n");
    sandbox.write("shop/cart.py.rej", "@@ -1 +1 @@\n");
    let dossier = recover(&sandbox, &[]);
    let steps = dossier.list("recommendations").len();
    dossier.step(steps, "git stash show");
    assert!(steps > 7, "{:#}", dossier.0["recommendations"]);
    assert!(sandbox.warlock(&["recover", "--report", "markdown"]).out.contains("git stash show"));
}

#[test]
fn a_blob_that_the_clone_lacks_costs_only_its_own_file() {
    let sandbox = project();
    let id = sandbox.git(&["rev-parse", "HEAD:shop/queue.rs"]);
    std::fs::remove_file(sandbox.path(format!(".git/objects/{}/{}", &id[..2], id[2..].trim()))).unwrap();
    sandbox.replace("shop/queue.rs", "12", "150");
    sandbox.write(CART, sandbox.read(CART).replace('\n', "\r\n"));
    let dossier = recover(&sandbox, &[]);
    dossier.warns("This clone lacks an earlier version of shop/queue.rs");
    assert_eq!(dossier.changes_to(CART).next().unwrap()["added"], 11);
}

#[test]
fn a_lock_file_shows_its_checksums() {
    let sandbox = project();
    let line = "example.invalid/scales v1.2.0 h1:Qm4TzR8vLp2XcW7nKd5HbJ9sYf3GaU6eNt1VoZ0iMrw=\n";
    sandbox.write("go.sum", line);
    assert!(recover(&sandbox, &[]).diff("go.sum", "untracked").ends_with(line));
}

#[test]
fn a_note_far_down_a_function_is_cited_with_the_functions_name() {
    let sandbox = project();
    let body = "    grams = 1\n".repeat(9);
    sandbox.write("shop/gift.py", format!("def wrap_gift():\n{body}    # TODO: ribbons\n    return grams\n"));
    let dossier = recover(&sandbox, &[]);
    let (_, cited) = dossier.cited_by("unfinished");
    assert!(cited.contains("def wrap_gift") && cited.contains("ribbons"), "{cited}");
}
