//! What is about to be committed.

use std::fs;

use super::git::committed;
use crate::support::Sandbox;

fn assert_green_in_ci(sandbox: &Sandbox) {
    _ = fs::remove_dir_all(sandbox.outside().join("ci"));
    sandbox.git(&["clone", "-q", ".", "../ci"]);
    sandbox.warlock(&["check", "../ci"]).succeeds();
}

fn pact_and_commit(sandbox: &Sandbox) {
    sandbox.warlock(&["pact", "--staged"]).succeeds();
    sandbox.git(&["commit", "-qm", "Part"]);
    assert_green_in_ci(sandbox);
}

#[test]
fn staged_commands_work_on_what_is_about_to_be_committed() {
    let sandbox = committed();
    sandbox.replace("site/home.tsx", "HomeBanner", "StagedBanner");
    sandbox.git(&["rm", "-q", "shop/cart/basket.py"]);
    sandbox.git(&["add", "site"]);
    sandbox.replace("site/home.tsx", "StagedBanner", "LaterBanner");
    sandbox.write("site/scratch.py", "def scratch(): pass\n");
    sandbox.write("site/intended.py", "def intended(): pass\n");
    sandbox.git(&["add", "--intent-to-add", "site/intended.py"]);

    assert!(sandbox.warlock(&["check", "--staged"]).exits(3).out.contains("warlock pact --staged"));
    sandbox.warlock(&["pact", "--staged"]).succeeds();
    assert!(sandbox.page_line("site/home.tsx").contains("StagedBanner"));
    sandbox.warlock(&["check", "--staged"]).succeeds();
    sandbox.warlock(&["check"]).exits(3);
    sandbox.git(&["commit", "-qm", "Part"]);
    assert_green_in_ci(&sandbox);
}

#[test]
fn a_fresh_page_that_is_not_staged_does_not_pass_for_staged() {
    let sandbox = committed();
    sandbox.replace("site/home.tsx", "welcome", "goodbye");
    sandbox.git(&["add", "site"]);
    sandbox.pact();
    sandbox.warlock(&["check", "--staged"]).exits(3);
    sandbox.warlock(&["pact", "--staged"]).succeeds();
    sandbox.warlock(&["check", "--staged"]).succeeds();
}

#[cfg(unix)]
#[test]
fn a_pre_commit_hook_keeps_every_kind_of_commit_green() {
    let sandbox = committed();
    let hook = format!("cd shop && exec '{}' pact --staged ..", Sandbox::BINARY);
    sandbox.write_script(".git/hooks/pre-commit", &hook);
    for (name, how) in [("Everything", "--all"), ("OnePath", "site/home.tsx"), ("Staged", "--")] {
        sandbox.write("site/home.tsx", format!("export function {name}() {{}}\n"));
        if how == "--" {
            sandbox.git(&["add", "site"]);
        }
        sandbox.git(&["commit", "-qm", "Rename", how]);
        assert!(sandbox.git(&["show", "HEAD:site/WARLOCK.md"]).contains(name));
        assert_eq!(sandbox.git(&["status", "--porcelain"]), "", "{how}");
        assert_green_in_ci(&sandbox);
    }
}

#[test]
fn the_index_of_another_repositorys_hook_is_not_used() {
    let (mut sandbox, other) = (committed(), Sandbox::new());
    other.write("a.py", "def a(): pass\n");
    other.commit("Start");
    sandbox.set_env("GIT_INDEX_FILE", other.path(".git/index"));
    sandbox.warlock(&["check", "--staged"]).succeeds();
}

#[test]
fn what_stays_out_of_the_commit_stays_out_of_its_pages() {
    let sandbox = committed();
    sandbox.git(&["update-index", "--skip-worktree", "site/home.tsx", "shop/mail/WARLOCK.md"]);
    sandbox.replace("site/home.tsx", "HomeBanner", "LocalBanner");
    sandbox.write(".warlockfold", "shop/\n");
    sandbox.write("site/intended.py", "def intended(): pass\n");
    sandbox.git(&["add", "--intent-to-add", "site/intended.py"]);
    fs::remove_file(sandbox.path("site/intended.py")).unwrap();
    sandbox.warlock(&["check", "--staged"]).succeeds();

    sandbox.replace("shop/mail/queue.rs", "12", "13");
    sandbox.git(&["add", "shop/mail/queue.rs"]);
    sandbox.git(&["rm", "-q", "--cached", "shop/cart/basket.py"]);
    sandbox.git(&["add", "--intent-to-add", "shop/cart/basket.py"]);
    fs::remove_file(sandbox.path("shop/cart/basket.py")).unwrap();
    pact_and_commit(&sandbox);
}

#[test]
fn a_staged_directory_gets_its_page_after_it_left_the_work_tree() {
    let sandbox = committed();
    sandbox.write("new/deep/a.py", "def a(): pass\n");
    sandbox.git(&["add", "new"]);
    fs::remove_dir_all(sandbox.path("new")).unwrap();
    pact_and_commit(&sandbox);
}

#[test]
fn a_file_that_git_converts_is_described_as_a_checkout_holds_it() {
    let sandbox = committed();
    sandbox.write(".gitattributes", "wide.py working-tree-encoding=UTF-16LE-BOM\n");
    let wide = "\u{FEFF}def wide(): pass\n".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    sandbox.write("site/wide.py", wide);
    sandbox.git(&["add", "."]);
    sandbox.git(&["update-index", "--assume-unchanged", "site/wide.py"]);
    assert!(
        sandbox.warlock(&["check", "--staged"]).exits(3).err.contains("(site/wide.py) from the work tree")
    );
    pact_and_commit(&sandbox);
}

#[test]
fn a_file_that_git_only_cleans_is_described_as_it_is_committed() {
    let sandbox = committed();
    sandbox.git(&["config", "filter.strip.clean", "grep -v output"]);
    sandbox.write(".gitattributes", "run.py filter=strip\n");
    sandbox.write("site/run.py", "def run(): pass\noutput = 1\n");
    // Old enough for git to trust its stat.
    let file = fs::File::options().write(true).open(sandbox.path("site/run.py")).unwrap();
    file.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1 << 30)).unwrap();
    sandbox.git(&["add", "."]);
    pact_and_commit(&sandbox);
}

#[test]
fn a_page_under_a_filter_is_never_staged_without_it() {
    let sandbox = Sandbox::with_sample();
    sandbox.git(&["config", "filter.cipher.clean", "tr a-y b-z"]);
    sandbox.write(".gitattributes", "site/** filter=cipher\n");
    sandbox.git(&["add", "."]);
    let run = sandbox.warlock(&["pact", "--staged"]).exits(4);
    assert!(run.err.contains("site/WARLOCK.md has git's `filter` attribute"), "{}", run.err);
    assert!(!sandbox.git(&["ls-files"]).contains("WARLOCK.md"));
}
