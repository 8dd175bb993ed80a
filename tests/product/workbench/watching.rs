use std::fs;

use super::pacted;
use crate::support::Sandbox;
use crate::support::terminal::Terminal;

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
    terminal.sees("± about.tsx");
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
    terminal.sees("There are no files yet");
    sandbox.write("first.py", "first = 1\n");
    terminal.sees("◦ first.py");
}
