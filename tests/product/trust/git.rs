//! The many shapes of a git repository, and none at all.

use std::fs;

use crate::support::{SAMPLE, Sandbox};

fn committed() -> Sandbox {
    let sandbox = Sandbox::with_sample();
    sandbox.pact();
    sandbox.commit("Start");
    sandbox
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
    sandbox.git(&["clone", "-q", ".", "../ci"]);
    sandbox.warlock(&["check", "../ci"]).succeeds();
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
fn a_pre_commit_hook_keeps_every_commit_green() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = committed();
    sandbox.write(".git/hooks/pre-commit", format!("#!/bin/sh\nexec '{}' pact --staged\n", Sandbox::BINARY));
    fs::set_permissions(sandbox.path(".git/hooks/pre-commit"), fs::Permissions::from_mode(0o755)).unwrap();
    sandbox.replace("site/home.tsx", "HomeBanner", "Hero");
    sandbox.git(&["commit", "-qam", "Rename"]);
    assert!(sandbox.git(&["show", "HEAD:site/WARLOCK.md"]).contains("Hero"));
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_pact_warns_of_what_would_turn_ci_red() {
    let sandbox = Sandbox::with_sample();
    sandbox.write(".gitignore", "*.md\n");
    sandbox.git(&["add", ".gitignore", "shop"]);
    let warnings = sandbox.warlock(&["pact"]).succeeds().err;
    assert!(
        warnings.contains("1 untracked file, such as site/home.tsx")
            && warnings.contains("git ignores 5 pages"),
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
