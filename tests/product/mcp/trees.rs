//! The server answers from the tree where the agent works, and from no other folder.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{BASKET, Client, holds};
use crate::support::Sandbox;

const PRIVATE: &str = "def canary_name():\n    return 'plum_orchard'\n";

fn committed() -> Sandbox {
    let sandbox = Sandbox::with_sample();
    sandbox.commit("Open the shop");
    sandbox
}

/// A work tree in which `gross_grams` has another name.
fn work_tree(sandbox: &Sandbox, place: &str, name: &str) -> PathBuf {
    sandbox.git(&["worktree", "add", "-q", "--detach", place]);
    sandbox.replace(&format!("{place}/{BASKET}"), "gross_grams", name);
    sandbox.path(place).canonicalize().unwrap()
}

fn repository(sandbox: &Sandbox, place: &str, code: &str) {
    sandbox.write(format!("{place}/main.py"), code);
    sandbox.git(&["init", "-q", place]);
}

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

#[test]
fn every_tool_follows_root_or_an_absolute_path_and_names_the_tree() {
    let sandbox = committed();
    let mut client = Client::start(&sandbox);
    assert!(!client.call("show", json!({"target": BASKET})).contains("[tree"));

    let second = work_tree(&sandbox, "../second", "net_ounces");
    let (root, file) = (text(&second), second.join(BASKET));
    let symbol = format!("{}#basket_weight", file.display());
    for (tool, arguments, words) in [
        ("show", json!({"target": BASKET, "root": root}), "net_ounces"),
        ("show", json!({"target": BASKET, "root": "../second/shop"}), "net_ounces"),
        ("show", json!({"target": symbol}), "net_ounces"),
        ("route", json!({"task": "ounces", "root": root}), BASKET),
        ("route", json!({"task": "ounces", "path": root}), BASKET),
        ("refs", json!({"name": "net_ounces", "root": root}), BASKET),
        ("refs", json!({"name": symbol}), BASKET),
        ("refs", json!({"name": "net_o.*", "regex": true, "path": file}), "net_ounces"),
        ("impact", json!({"root": root}), "basket_weight"),
        ("impact", json!({"target": symbol}), "basket_weight"),
        ("pack", json!({"task": "basket weight", "root": root}), "net_ounces"),
        ("recover", json!({"root": root}), "basket_weight"),
        ("recover", json!({"file": file}), "net_ounces"),
    ] {
        let reply = client.call(tool, arguments);
        holds(&reply, words);
        holds(&reply, &format!("\n[tree: {root}]"));
    }
    let label = format!("[tree: {}; pass `root` for {root}]", sandbox.repo.display());
    holds(&client.call("show", json!({"target": BASKET})), &label);
    holds(&client.refusal("show", json!({"target": "gone.py"})), &label);
    let both = client.call("show", json!({"targets": [BASKET, file]}));
    ["gross_grams", "net_ounces", &format!("[in {root}]")].iter().for_each(|words| holds(&both, words));
}

#[test]
fn a_server_in_a_linked_tree_reaches_the_main_one_and_forgets_one_that_is_removed() {
    let sandbox = committed();
    let second = work_tree(&sandbox, "../second", "net_ounces");
    let third = work_tree(&sandbox, ".claude/worktrees/third", "tare_pounds");
    let mut client = Client::of(sandbox.command(Sandbox::BINARY, &["mcp", text(&second)]));
    holds(&client.call("show", json!({"target": BASKET, "root": sandbox.repo})), "gross_grams");
    holds(&client.call("show", json!({"target": BASKET, "root": third})), "tare_pounds");
    sandbox.git(&["worktree", "remove", "--force", text(&third)]);
    holds(&client.refusal("show", json!({"target": BASKET, "root": third})), "is no work tree");
}

#[cfg(unix)]
#[test]
fn no_other_folder_is_within_reach() {
    let sandbox = committed();
    sandbox.write("../plain/main.py", PRIVATE);
    sandbox.write(".warlockignore", "private/\n");
    for place in ["../stranger", "private/clone", ".git/clone"] {
        repository(&sandbox, place, PRIVATE);
    }
    std::os::unix::fs::symlink("../stranger", sandbox.path("link")).unwrap();
    // Git still lists a work tree whose folder was deleted and used for something else.
    std::fs::remove_dir_all(work_tree(&sandbox, "../reused", "net_ounces")).unwrap();
    repository(&sandbox, "../reused", PRIVATE);

    let mut client = Client::start(&sandbox);
    for place in ["../plain", "../stranger", "../reused", "link", "private/clone", ".git/clone", "..", "gone"]
    {
        let folder = sandbox.path(place);
        for arguments in
            [json!({"target": "main.py", "root": folder}), json!({"target": folder.join("main.py")})]
        {
            assert!(!client.refusal("show", arguments).contains("plum_orchard"), "{place}");
        }
        holds(&client.refusal("pack", json!({"task": "canary", "root": place})), "is no work tree");
    }
}

#[test]
fn a_folder_of_repositories_names_them_and_answers_for_each() {
    let sandbox = Sandbox::without_git();
    repository(&sandbox, "api", "def serve_order(): pass\n");
    repository(&sandbox, "apps/web", "def draw_order(): pass\n");
    for args in [&["refs", "serve_order"][..], &["route", "order"], &["grep", "order"], &["status"]] {
        holds(&sandbox.warlock(args).err, "2 repositories in the folder; run warlock inside one");
    }
    holds(&sandbox.warlock(&["show", "apps/web/main.py#draw_order"]).succeeds().out, "def draw_order");
    holds(
        &sandbox.warlock(&["refs", "api/main.py#serve_order"]).exits(2).err,
        "api is a repository of its own",
    );

    let mut client = Client::start(&sandbox);
    holds(&client.call("route", json!({"task": "order"})), "`root`: api and apps/web]");
    holds(&client.call("refs", json!({"name": "serve_order", "root": "api"})), "main.py");
    holds(&client.call("refs", json!({"name": "api/main.py#serve_order"})), "/api]");
    holds(&client.call("show", json!({"target": "apps/web/main.py"})), "draw_order");
    holds(&client.call("pack", json!({"task": "order", "path": "apps/web"})), "draw_order");
}

#[test]
fn a_project_names_its_nested_repositories_without_a_warning() {
    let sandbox = committed();
    sandbox.write(".gitignore", "tools/\n");
    repository(&sandbox, "tools", "def sharpen(): pass\n");
    assert!(!sandbox.warlock(&["refs", "sharpen"]).err.contains("warning"));
    holds(&Client::start(&sandbox).call("refs", json!({"name": "sharpen"})), "pass `root` for tools]");
}

#[test]
fn the_project_variable_comes_before_the_working_directory_and_after_a_path() {
    let mut sandbox = committed();
    repository(&sandbox, "../other", "def sharpen(): pass\n");
    sandbox.set_env("CLAUDE_PROJECT_DIR", sandbox.outside().join("other"));
    let mut client = Client::of(sandbox.command(Sandbox::BINARY, &["mcp"]));
    holds(&client.call("show", json!({"target": "main.py"})), "sharpen");
    holds(&Client::start(&sandbox).call("show", json!({"target": BASKET})), "gross_grams");
    sandbox.set_env("CLAUDE_PROJECT_DIR", sandbox.outside().join("gone"));
    sandbox.warlock(&["mcp"]).fails(2, "CLAUDE_PROJECT_DIR");
}

#[test]
fn a_home_folder_is_served_only_when_it_is_named() {
    let sandbox = Sandbox::new();
    let home = sandbox.home();
    sandbox.write(home.join("diary/main.py"), PRIVATE);
    let start = |folder: &Path, args: &[&str]| {
        let mut command = sandbox.command(Sandbox::BINARY, args);
        command.current_dir(folder);
        Client::of(command)
    };
    let ask = json!({"target": "diary/main.py"});
    for args in [&["mcp"][..], &["mcp", "."]] {
        holds(&start(&home, args).refusal("show", ask.clone()), "home folder");
    }
    holds(&start(&home, &["mcp", text(&home)]).call("show", ask.clone()), "plum_orchard");
    // A repository of dotfiles would take in every plain folder below it.
    sandbox.git(&["init", "-q", text(&home)]);
    holds(&start(&home.join("diary"), &["mcp"]).refusal("show", ask), "home folder");
}

#[cfg(target_os = "linux")]
#[test]
fn only_a_few_trees_stay_open() {
    let sandbox = committed();
    let mut client = Client::start(&sandbox);
    for number in (0..8).chain(0..1) {
        let (place, name) = (format!("../tree{number}"), format!("weight_{number}"));
        if !sandbox.path(&place).exists() {
            work_tree(&sandbox, &place, &name);
        }
        holds(&client.call("show", json!({"target": BASKET, "root": place})), &name);
    }
    let watchers = || {
        let open = std::fs::read_dir(format!("/proc/{}/fd", client.child.id())).unwrap().flatten();
        open.filter(|it| it.path().read_link().is_ok_and(|kind| text(&kind).contains("inotify"))).count()
    };
    // A closed tree's thread ends in its own time.
    let has_settled = (0..600).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        watchers() <= 4
    });
    assert!(has_settled, "{} watchers", watchers());
}
