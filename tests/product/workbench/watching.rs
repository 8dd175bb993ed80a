use std::fs;

use super::{make_page_newer, pacted, select, settle};
use crate::support::Sandbox;
use crate::support::terminal::{FOCUS_GAINED, Terminal};

#[test]
fn every_way_of_saving_recolours_the_tree() {
    let sandbox = pacted();
    let terminal = Terminal::workbench(&sandbox);
    let original = sandbox.read("site/home.tsx");
    for content in [original.replace("welcome", "goodbye"), original.clone()] {
        sandbox.write(sandbox.outside().join("swap"), &content);
        fs::rename(sandbox.outside().join("swap"), sandbox.path("site/home.tsx")).unwrap();
        terminal.sees(if content == original { "5 fresh" } else { "2 stale" });
    }
    sandbox.replace("shop/cart/WARLOCK.md", "basket.py` (", "basket.py` (1");
    terminal.sees_all(&["3 stale", "damaged"]);
}

#[test]
fn directories_come_move_and_go() {
    let sandbox = pacted();
    let terminal = Terminal::workbench(&sandbox);
    fs::create_dir_all(sandbox.path("site/a/b/c")).unwrap();
    // Once this shows, the empty directories have been seen too.
    sandbox.write("site/about.tsx", "export const about = 1;\n");
    terminal.sees("≠ about.tsx");
    sandbox.write("site/a/b/c/deep.py", "depth = 3\n");
    terminal.sees("3 unpacted");

    fs::rename(sandbox.path("site/a"), sandbox.path("site/z")).unwrap();
    terminal.sees("z/");
    sandbox.write("site/z/b/c/d/deeper.py", "depth = 4\n");
    terminal.sees("4 unpacted");

    fs::remove_dir_all(sandbox.path("site/z")).unwrap();
    fs::remove_file(sandbox.path("site/about.tsx")).unwrap();
    terminal.sees_all(&["5 fresh", "0 unpacted"]);
}

#[test]
fn git_and_its_ignore_rules_are_followed() {
    let sandbox = pacted();
    sandbox.write(".git/info/exclude", "vendor/\n");
    sandbox.write("vendor/lib/left.py", "left = 1\n");
    sandbox.git(&["switch", "-qc", "bare"]);
    sandbox.git(&["rm", "-rq", "site"]);
    sandbox.commit("Close the site");
    sandbox.git(&["switch", "-q", "main"]);
    let terminal = Terminal::workbench(&sandbox);
    sandbox.git(&["switch", "-q", "bare"]);
    terminal.sees("removed    site");
    sandbox.git(&["switch", "-q", "main"]);
    terminal.sees("5 fresh");

    // Only git's index changes here, and then a file in an ignored directory matters.
    sandbox.git(&["add", "-f", "vendor/lib/left.py"]);
    terminal.sees("2 unpacted");
    sandbox.warlock(&["pact"]).succeeds();
    terminal.sees("7 fresh");
    sandbox.replace("vendor/lib/left.py", "1", "2");
    terminal.sees("3 stale");
    sandbox.write(".warlockignore", "vendor/\n");
    terminal.sees_no("vendor/lib");
}

#[test]
fn a_folder_without_git_or_files_is_watched_too() {
    let sandbox = Sandbox::without_git();
    let terminal = Terminal::workbench(&sandbox);
    assert!(!terminal.sees_all(&["There are no files yet", "Nothing to map yet"]).contains("0 files"));
    sandbox.write("first.py", "first = 1\n");
    terminal.sees("◦ first.py");
}

#[test]
fn a_nested_repository_is_left_out_only_while_it_is_one() {
    let sandbox = pacted();
    sandbox.write("nested/deep/inner.py", "inner = 1\n");
    sandbox.git(&["init", "-q", "nested"]);
    let terminal = Terminal::workbench(&sandbox);
    settle(&sandbox, &terminal);
    for mark in ["nested/.git", "nested/.git/HEAD"] {
        fs::rename(sandbox.path(mark), sandbox.outside().join("mark")).unwrap();
        terminal.sees_all(&["1 stale", "2 unpacted"]);
        fs::rename(sandbox.outside().join("mark"), sandbox.path(mark)).unwrap();
        terminal.sees_all(&["0 stale", "0 unpacted"]);
    }
}

/// Ignores a file through `rules`, and expects the map to follow as that rule goes and returns.
#[track_caller]
fn follows_rules_in(sandbox: &Sandbox, rules: &std::path::Path) {
    sandbox.write(rules, "draft.py\n");
    sandbox.write("shop/draft.py", "draft = 1\n");
    let terminal = Terminal::workbench(sandbox);
    settle(sandbox, &terminal);
    sandbox.write(rules, "");
    terminal.sees("added      shop/draft.py");
    sandbox.write(rules, "draft.py\n");
    terminal.sees("0 stale");
}

#[test]
fn a_linked_work_tree_follows_the_exclusions_that_it_shares() {
    let mut sandbox = pacted();
    let shared = sandbox.path(".git/info/exclude");
    sandbox.git(&["worktree", "add", "-q", "../linked"]);
    sandbox.repo = sandbox.repo.with_file_name("linked");
    follows_rules_in(&sandbox, &shared);
}

#[test]
fn the_users_own_ignore_file_is_followed_wherever_it_is() {
    let sandbox = pacted();
    follows_rules_in(&sandbox, &sandbox.home().join(".config/git/ignore"));

    let sandbox = pacted();
    sandbox.write(sandbox.home().join(".gitconfig"), "[include]\npath = git/more\n");
    sandbox.write(sandbox.home().join("git/more"), "[core]\nexcludesFile = ~/link\n");
    std::os::unix::fs::symlink("dotfiles/ignore", sandbox.home().join("link")).unwrap();
    follows_rules_in(&sandbox, &sandbox.home().join("dotfiles/ignore"));
}

#[test]
fn a_change_of_config_changes_what_is_ignored() {
    let sandbox = pacted();
    sandbox.write(sandbox.home().join(".config/git/ignore"), "draft*.py\n");
    sandbox.write("shop/draft.py", "draft = 1\n");
    let terminal = Terminal::workbench(&sandbox);
    settle(&sandbox, &terminal);
    sandbox.git(&["config", "--global", "core.excludesFile", "~/not/yet/there"]);
    terminal.sees("added      shop/draft.py");
    sandbox.write("shop/draft2.py", "draft = 2\n");
    terminal.sees("added      shop/draft2.py");
    sandbox.write(sandbox.home().join("not/yet/there"), "draft*.py\n");
    terminal.sees("0 stale");
}

#[test]
fn a_return_to_the_terminal_finds_what_no_watch_can_see() {
    let sandbox = pacted();
    let other_name = sandbox.outside().join("other name");
    fs::hard_link(sandbox.path("shop/mail/queue.rs"), &other_name).unwrap();
    let mut terminal = Terminal::workbench(&sandbox);
    settle(&sandbox, &terminal);
    fs::write(other_name, "fn unseen() {}\n").unwrap();
    terminal.press(FOCUS_GAINED).sees("3 stale");
    assert!(terminal.output().contains("\x1b[?1004h"));
}

#[test]
fn an_unreadable_page_vouches_for_no_file_and_warns_for_as_long_as_it_lasts() {
    let sandbox = pacted();
    let mut terminal = Terminal::workbench(&sandbox);
    select(&mut terminal, "home");
    for _ in 0..2 {
        let original = make_page_newer(&sandbox, "site/WARLOCK.md");
        terminal.sees_all(&["◦ home.tsx", "✗ site/WARLOCK.md was written by a newer", "! 1 warning"]);
        sandbox.write("site/WARLOCK.md", original);
        terminal.sees("• home.tsx");
        terminal.sees_no("1 warning");
    }
}

#[test]
fn other_warnings_are_cleared_by_a_key() {
    let sandbox = pacted();
    sandbox.write(".warlockignore", "[z-a\n");
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press("2").sees_all(&["! 1 warning", ".warlockignore:1 is skipped"]);
    terminal.press("x").sees_no("warning");
}

#[test]
fn a_tracked_file_that_a_rule_ignores_is_seen_when_it_comes_back() {
    let sandbox = pacted();
    sandbox.write(".git/info/exclude", "out/\n");
    sandbox.write("out/web/app.js", "export const app = 1;\n");
    sandbox.git(&["add", "-f", "out"]);
    fs::remove_dir_all(sandbox.path("out")).unwrap();
    let terminal = Terminal::workbench(&sandbox);
    settle(&sandbox, &terminal);
    sandbox.write("out/web/app.js", "export const app = 2;\n");
    terminal.sees("1 stale");
}
