//! The many shapes of a git repository, and none at all.

use std::fs;

use crate::support::{SAMPLE, Sandbox};

pub fn committed() -> Sandbox {
    let sandbox = Sandbox::with_sample();
    sandbox.pact();
    sandbox.commit("Start");
    sandbox
}

#[test]
fn a_pact_warns_of_what_would_turn_ci_red() {
    let sandbox = Sandbox::with_sample();
    sandbox.write(".gitignore", "*.md\n");
    sandbox.git(&["add", ".gitignore", "shop"]);
    let warnings = sandbox.warlock(&["pact"]).succeeds().err;
    assert!(
        warnings.contains("1 untracked file (site/home.tsx)") && warnings.contains("git ignores 5 pages"),
        "{warnings}"
    );
    sandbox.assert_all_fresh();
}

#[test]
fn the_file_set_is_gits_less_warlockignore() {
    let sandbox = Sandbox::new();
    sandbox.write(".gitignore", "build/\n*.log\n.warlockignore\n");
    sandbox.write(".warlockignore", "*.gen.py\n");
    sandbox.write("app/.warlockignore", "!kept.gen.py\nold/\n");
    for path in
        ["build/forced.py", "build/out.py", "app/a.log", "app/a.gen.py", "app/kept.gen.py", "app/old/a.py"]
    {
        sandbox.write(path, "def found(): pass\n");
    }
    sandbox.git(&["add", "-f", "build/forced.py"]);
    sandbox.pact();
    sandbox.assert_all_fresh();
    let pages = sandbox.all_pages().into_values().collect::<String>();
    let listed: Vec<&str> =
        pages.lines().filter_map(|line| line.strip_prefix("- `")?.split('`').next()).collect();
    assert_eq!(listed, [".gitignore", "app/", "build/", "kept.gen.py", "forced.py"]);
}

#[test]
fn worktrees_submodules_and_nested_repositories_are_roots_of_their_own() {
    let (sandbox, library) = (committed(), Sandbox::with_sample());
    library.commit("Start");
    sandbox.git(&["worktree", "add", "-q", "trees/second"]);
    sandbox.git(&["clone", "-q", library.repo.to_str().unwrap(), "site/nested"]);
    sandbox.assert_all_fresh();
    sandbox.warlock(&["check", "trees/second"]).succeeds();

    sandbox.git(&[
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "add",
        "-q",
        library.repo.to_str().unwrap(),
        "library",
    ]);
    sandbox.pact();
    assert!(sandbox.page_line("library").to_lowercase().contains("submodule"));
    assert!(!sandbox.path("library/WARLOCK.md").exists());
    sandbox.warlock(&["pact", "library"]).succeeds();
    assert!(sandbox.read("library/site/WARLOCK.md").contains("# site\n"));
    sandbox.warlock(&["unpact", "."]).succeeds();
    sandbox.warlock(&["check", "library"]).succeeds();
}

#[test]
fn files_left_out_by_a_sparse_checkout_keep_their_lines() {
    let shapes = [
        &["--cone", "--sparse-index", "shop/mail", "docs/en"][..],
        &["--no-cone", "/*", "!stamp.ts", "!/site", "!de/"],
    ];
    for shape in shapes {
        let sandbox = Sandbox::with_sample();
        sandbox.write("docs/en/a.md", "# A\n");
        sandbox.write("docs/de/a.md", "# B\n");
        sandbox.pact();
        sandbox.commit("Start");
        sandbox.git(&[&["sparse-checkout", "set"], shape].concat());
        sandbox.assert_all_fresh();

        sandbox.replace("shop/mail/queue.rs", "flush_letters", "send_all");
        sandbox.replace("docs/en/a.md", "A", "C");
        assert_eq!(sandbox.warlock(&["pact"]).succeeds().err, "");
        assert!(!sandbox.path("site").exists());
        sandbox.commit("Edit");
        sandbox.git(&["sparse-checkout", "disable"]);
        sandbox.assert_all_fresh();
    }
}

#[test]
fn a_file_or_page_left_out_beside_others_is_read_from_git() {
    let sandbox = committed();
    sandbox.replace("shop/mail/stamp.ts", "postage", "fee");
    sandbox.commit("Edit without a pact");
    sandbox.git(&["sparse-checkout", "set", "--no-cone", "/*", "!stamp.ts", "!WARLOCK.md"]);
    let changes = sandbox.warlock(&["check", "--json"]).exits(3).json()["changes"].clone();
    assert_eq!(
        changes,
        serde_json::json!([{"path": "shop/mail/stamp.ts", "kind": "edited", "drift": "body"}])
    );
    assert_eq!(sandbox.warlock(&["route", "stamp basket"]).succeeds().err, "");

    sandbox.warlock(&["pact", "--staged"]).succeeds();
    sandbox.git(&["commit", "-qm", "Pact"]);
    sandbox.git(&["sparse-checkout", "disable"]);
    sandbox.assert_all_fresh();
}

#[test]
fn a_git_directory_under_another_name_is_not_mapped() {
    let sandbox = committed();
    fs::rename(sandbox.path(".git"), sandbox.path(".bare")).unwrap();
    sandbox.write(".git", "gitdir: ./.bare\n");
    sandbox.assert_all_fresh();
}

#[test]
fn a_dot_git_that_is_no_repository_is_looked_past() {
    let sandbox = committed();
    fs::create_dir(sandbox.path("shop/.git")).unwrap();
    assert!(sandbox.warlock(&["check", "shop"]).succeeds().err.contains("is no git repository"));
    fs::remove_dir(sandbox.path("shop/.git")).unwrap();
    fs::remove_file(sandbox.path(".git/HEAD")).unwrap();
    assert!(sandbox.warlock(&["check"]).succeeds().err.contains("is no git repository"));
}

#[test]
fn a_damaged_git_index_is_named_with_a_remedy() {
    let sandbox = committed();
    sandbox.write(".git/index", "damage");
    sandbox.warlock(&["status"]).fails(2, "until `git status` works");
}

#[test]
fn without_git_the_root_is_the_highest_unbroken_page() {
    let mut sandbox = Sandbox::without_git();
    SAMPLE.iter().for_each(|(path, content)| sandbox.write(path, content));
    sandbox.write(".gitignore", "*.log\n*.md\n");
    sandbox.write("site/run.log", "noise");
    sandbox.pact();
    assert!(!sandbox.read("site/WARLOCK.md").contains("run.log"));
    sandbox.warlock(&["check", "--staged"]).fails(1, "needs git");
    sandbox.repo.push("shop/mail");
    assert_eq!(sandbox.directories_that_are("fresh"), ["shop/mail"]);
}

#[test]
fn commands_that_read_write_nothing_and_run_no_configured_program() {
    let sandbox = Sandbox::with_sample();
    sandbox.write(".gitattributes", "*.rs filter=a=b diff=own\n");
    sandbox.pact();
    sandbox.commit("Start");
    let marker = sandbox.outside().join("ran");
    for key in ["core.fsmonitor", "core.pager", "diff.external", "diff.own.textconv", "filter.a=b.clean"] {
        sandbox.git(&["config", key, &format!("touch '{}'; cat", marker.display())]);
    }
    sandbox.replace("shop/mail/queue.rs", "12", "13");
    let before = sandbox.contents("");
    for args in [
        &["status"][..],
        &["check"],
        &["check", "--staged"],
        &["pact", "--dry-run"],
        &["pact", "--dry-run", "--staged"],
    ] {
        assert_eq!(sandbox.warlock(args).err, "");
    }
    assert!(sandbox.contents("") == before && !marker.exists());
    sandbox.warlock(&["pact", "--staged", "--force"]).succeeds();
    assert!(!marker.exists());
}
