//! States of git.

use super::{CART, PROJECT, diverged, project, recover};
use crate::support::Sandbox;

#[test]
fn a_clean_tree_has_nothing_to_pick_up() {
    let dossier = recover(&project(), &[]);
    dossier.fact("The branch is main").fact("Nothing is uncommitted").fact("\"Open the shop\"");
    dossier.inference("`pytest`").step(1, "no interrupted work");
    assert_eq!((dossier.list("recommendations").len(), dossier.list("warnings").len()), (1, 0));
}

#[test]
fn no_commits_yet() {
    let sandbox = Sandbox::new();
    PROJECT.iter().for_each(|(path, content)| sandbox.write(path, content));
    sandbox.git(&["add", CART]);
    let dossier = recover(&sandbox, &[]);
    dossier
        .fact("main, and it has no commits")
        .fact("shop/cart.py is added and staged: added `basket_weight`");
    dossier.fact("shop/post.py is new and untracked").step(2, "first commit");
}

#[test]
fn no_git_at_all() {
    let sandbox = Sandbox::without_git();
    sandbox.write("notes.txt", "hello\n");
    recover(&sandbox, &[]).fact("1 file").unknown("git has no record").step(1, "git init");
}

#[test]
fn a_partly_staged_file_has_two_diffs() {
    let sandbox = project();
    sandbox.replace(CART, "12", "15");
    sandbox.git(&["add", CART]);
    sandbox.replace(CART, "len(self.items)", "sum(1 for _ in self.items)");
    let dossier = recover(&sandbox, &[]);
    dossier.fact("shop/cart.py is modified, partly staged: changed `basket_weight` and `Basket.item_count`.");
    assert_eq!(
        dossier.diff(CART, "staged"),
        "@@ -1,6 +1,6 @@ basket_weight\n def basket_weight(items):\n     grams = sum(items)\n\
         -    return grams + 12\n+    return grams + 15\n \n \n class Basket:\n"
    );
    assert!(dossier.diff(CART, "unstaged").ends_with("+        return sum(1 for _ in self.items)\n"));
    dossier.step(2, "Only partly staged: shop/cart.py");
}

#[cfg(unix)]
#[test]
fn every_state_of_a_file_is_named() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = project();
    ["gone", "linked", "run", "kept", "dropped"].iter().for_each(|name| sandbox.write(name, name));
    sandbox.commit("Add odds and ends");
    sandbox.git(&["mv", "shop/queue.rs", "shop/out box.rs"]);
    sandbox.git(&["rm", "-q", "dropped"]);
    sandbox.git(&["rm", "-q", "--cached", "kept"]);
    ["gone", "linked"].iter().for_each(|name| std::fs::remove_file(sandbox.path(name)).unwrap());
    symlink("README.md", sandbox.path("linked")).unwrap();
    std::fs::set_permissions(sandbox.path("run"), std::fs::Permissions::from_mode(0o755)).unwrap();
    sandbox.write("soon", "soon\n");
    sandbox.git(&["add", "--intent-to-add", "soon"]);
    sandbox.write("logo.png", b"\x89PNG\0");
    sandbox.write("odd\nname é", "text\n");
    sandbox.git(&["init", "-q", "nested"]);
    let dossier = recover(&sandbox, &[]);
    for said in [
        "shop/out box.rs (it was shop/queue.rs) is renamed and staged.",
        "dropped is deleted and staged.",
        "gone is deleted, not staged.",
        "kept is deleted and staged.",
        "kept is new and untracked.",
        "linked is changed in type, not staged (symbolic link).",
        "run is modified, not staged: its mode changed from 100644 to 100755.",
        "soon is marked to be added, not staged.",
        "logo.png is new and untracked (binary file).",
        "odd\\x0aname é is new and untracked.",
        "nested is new and untracked (nested repository or special file).",
    ] {
        dossier.fact(said);
    }
}

#[test]
fn a_conflict_comes_before_everything_else() {
    let sandbox = diverged();
    sandbox.try_git(&["merge", "other"]).exits(1);
    sandbox.write("shop/queue.rs", "pub fn flush_letters( {\n");
    let dossier = recover(&sandbox, &[]);
    dossier.fact("modified on both sides: 1 marked region, at lines 3-7").fact("\"Merge branch 'other'\"");
    dossier
        .step(1, "Resolve the conflict in shop/cart.py:3")
        .step(2, "git merge --continue")
        .step(3, "syntax");
}

#[test]
fn a_conflict_is_resolved_in_stages() {
    let sandbox = diverged();
    sandbox.try_git(&["merge", "other"]).exits(1);
    let marked = sandbox.read(CART);
    sandbox.write(CART, PROJECT[0].1);
    recover(&sandbox, &[]).step(1, "where no markers are left");
    sandbox.git(&["add", CART]);
    recover(&sandbox, &[]).nothing_from("conflicts").step(1, "Finish the merge, which has no conflicts left");
    sandbox.write(CART, marked);
    sandbox.git(&["add", CART]);
    recover(&sandbox, &[]).fact("though git sees no conflict in it").step(1, "shop/cart.py:3");
}

#[test]
fn one_side_deleted_what_the_other_changed() {
    let sandbox = diverged();
    sandbox.git(&["rm", "-q", CART]);
    sandbox.commit("Close the basket");
    sandbox.try_git(&["merge", "other"]).exits(1);
    recover(&sandbox, &[]).fact("shop/cart.py is in conflict, deleted by us").step(1, CART);
}

#[test]
fn a_rebase_stopped_with_either_backend() {
    for backend in ["--merge", "--apply"] {
        let sandbox = diverged();
        sandbox.try_git(&["rebase", backend, "other"]).exits(1);
        let dossier = recover(&sandbox, &[]);
        dossier.fact("A rebase is in progress: main onto").fact("step 1 of 1").fact("\"Use a lighter box\"");
        dossier.step(1, "shop/cart.py:3 (`basket_weight`)").step(2, "git rebase --continue");
        dossier.fact("\"Use a heavier box\" on HEAD's side, and by the incoming");
        let screen = sandbox.warlock(&["recover"]).succeeds().out;
        assert!(screen.contains("- A rebase is in progress: main onto"), "{screen}");
    }
}

#[test]
fn a_cherry_pick_stopped() {
    let sandbox = diverged();
    sandbox.try_git(&["cherry-pick", "other"]).exits(1);
    recover(&sandbox, &[])
        .fact("A cherry-pick is in progress")
        .fact("heavier box")
        .step(2, "git cherry-pick --continue");
}

#[test]
fn a_cherry_pick_came_out_empty() {
    let sandbox = diverged();
    sandbox.try_git(&["cherry-pick", "--strategy=ours", "other"]).exits(1);
    recover(&sandbox, &[]).step(1, "may have come out empty");
}

#[test]
fn a_revert_stopped() {
    let sandbox = diverged();
    sandbox.try_git(&["revert", "other"]).exits(1);
    recover(&sandbox, &[]).fact("A revert is in progress").step(2, "git revert --continue");
}

#[test]
fn a_mailed_patch_did_not_apply() {
    let sandbox = diverged();
    sandbox.write("../box.patch", sandbox.git(&["format-patch", "--stdout", "-1", "other"]));
    sandbox.try_git(&["am", "../box.patch"]).exits(128);
    recover(&sandbox, &[]).step(1, "Apply the patch by hand");
    recover(&sandbox, &[]).fact("A patch series is in progress: step 1 of 1").step(1, "git am --continue");
}

#[test]
fn a_bisect_under_way_and_then_finished() {
    let sandbox = diverged();
    sandbox.git(&["commit", "-q", "--allow-empty", "-m", "Break something"]);
    sandbox.git(&["bisect", "start", "HEAD", "HEAD~2"]);
    recover(&sandbox, &[]).fact("begun from main, 1 marked good and 1 bad").step(1, "git bisect good");
    sandbox.git(&["bisect", "good"]);
    let culprit = sandbox.git(&["rev-parse", "main"]);
    recover(&sandbox, &[]).fact(&format!("the first bad commit is {culprit:.7}")).step(1, "git bisect log");
}

#[test]
fn a_linked_work_tree_has_its_own_state() {
    let mut sandbox = diverged();
    sandbox.git(&["worktree", "add", "-q", "../second", "other"]);
    let first = sandbox.repo.clone();
    sandbox.repo = sandbox.outside().join("second");
    sandbox.try_git(&["merge", "main"]).exits(1);
    recover(&sandbox, &[]).fact("The branch is other").fact("A merge is in progress");
    sandbox.repo = first;
    recover(&sandbox, &[]).nothing_from("operation");
}

#[test]
fn commits_on_a_detached_head_are_at_risk() {
    let sandbox = project();
    sandbox.git(&["switch", "-q", "--detach"]);
    recover(&sandbox, &[]).fact("HEAD is detached").step(1, "no interrupted work");
    sandbox.replace(CART, "12", "15");
    sandbox.commit("Try a heavier box");
    recover(&sandbox, &[])
        .fact("1 commit is on no branch")
        .fact("changed `basket_weight`")
        .step(1, "git switch -c");
}

#[test]
fn stashes_are_listed_with_their_files() {
    let sandbox = project();
    sandbox.replace(CART, "12", "15");
    sandbox.write("idea.py", "IDEA = 1\n");
    sandbox.git(&["stash", "push", "-qum", "heavier box"]);
    let dossier = recover(&sandbox, &[]);
    dossier
        .fact("stash@{0}, \"On main: heavier box\"")
        .fact("shop/cart.py and idea.py")
        .step(1, "git stash show");
}

#[test]
fn the_upstream_is_ahead_behind_diverged_or_gone() {
    let sandbox = diverged();
    let track = |commit: &str| sandbox.git(&["update-ref", "refs/remotes/origin/main", commit]);
    sandbox.git(&["remote", "add", "origin", "../elsewhere"]);
    track("main~1");
    sandbox.git(&["branch", "-qu", "origin/main"]);
    recover(&sandbox, &[]).fact("origin/main, lacks 1 commit").fact("since the work left origin/main");
    track("other");
    recover(&sandbox, &[]).fact("has diverged: it lacks 1 commit and has 1 of its own");
    sandbox.git(&["reset", "-q", "--hard", "main~1"]);
    recover(&sandbox, &[]).fact("has 1 commit more").step(1, "Bring in 1 commit from origin/main");
    sandbox.git(&["update-ref", "-d", "refs/remotes/origin/main"]);
    recover(&sandbox, &[]).fact("origin/main, is gone");
}

#[test]
fn work_committed_on_a_branch_is_still_work() {
    let sandbox = project();
    sandbox.git(&["switch", "-qc", "gift-wrap"]);
    sandbox.write("shop/gift.py", "def wrap_gift(item):\n    raise NotImplementedError\n");
    sandbox.commit("WIP: gift wrap");
    sandbox.write("shop/gift.py", format!("FEE = 3\n\n\n{}", sandbox.read("shop/gift.py")));
    let dossier = recover(&sandbox, &[]);
    dossier
        .fact("HEAD has 1 commit that main lacks")
        .fact("shop/gift.py is modified, not staged: added `FEE`.");
    dossier.fact("was added since the work left main: added `wrap_gift` and `FEE`");
    dossier.inference("\"WIP: gift wrap\" looks unfinished").unknown("the branch name gift-wrap");
    dossier.step(1, "Finish `wrap_gift` (shop/gift.py:5)");
}

#[test]
fn a_crash_left_a_lock_and_a_swap_file() {
    let sandbox = project();
    sandbox.write(".git/index.lock", "");
    sandbox.write("shop/.cart.py.swp", b"b0VIM\0");
    sandbox.write("shop/post.py.rej", "@@ -1 +1 @@\n-a\n+b\n");
    recover(&sandbox, &[]).step(1, "index.lock").step(2, "shop/post.py.rej").step(3, "shop/.cart.py.swp");
}

#[test]
fn a_directory_narrows_the_changes() {
    let sandbox = project();
    sandbox.replace(CART, "12", "15");
    sandbox.replace("tests/test_cart.py", "== 0", "< 1");
    let dossier = recover(&sandbox, &["tests"]);
    assert_eq!(dossier.list("changes").len(), 1);
    dossier.fact("tests/test_cart.py is modified");
}

#[test]
fn a_submodule_is_named_and_not_entered() {
    let (sandbox, inner) = (project(), project());
    sandbox.git(&[
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "add",
        "-q",
        inner.repo.to_str().unwrap(),
        "lib",
    ]);
    recover(&sandbox, &[]).fact("lib is added and staged (submodule)").warns("inside submodules");
}

#[test]
fn stale_pacts_are_named_and_pages_are_not_the_work() {
    let sandbox = project();
    sandbox.warlock(&["pact"]).succeeds();
    recover(&sandbox, &[]).nothing_from("pacts").nothing_from("changes");
    sandbox.commit("Pact");
    sandbox.replace("tests/test_cart.py", "== 0", "< 1");
    recover(&sandbox, &[]).fact("2 pacts are stale, because of tests/test_cart.py").step(2, "`warlock pact`");
}

#[test]
fn a_page_in_conflict_is_healed_by_a_pact_and_is_not_shown_as_deleted() {
    let sandbox = project();
    sandbox.pact();
    sandbox.commit("Pact");
    for branch in ["north", "south"] {
        sandbox.git(&["checkout", "-qb", branch, "main"]);
        sandbox.write(format!("shop/{branch}.py"), format!("def go_{branch}():\n    return 1\n"));
        sandbox.pact();
        sandbox.commit(branch);
    }
    sandbox.try_git(&["merge", "north"]).exits(1);
    recover(&sandbox, &[]).step(1, "`warlock pact`");
    let change = &sandbox.warlock(&["recover", "--json"]).json()["changes"][0];
    assert!(change["path"].as_str().unwrap().ends_with("WARLOCK.md") && change["removed"] == 0, "{change}");
}

#[test]
fn a_bisect_keeps_the_terms_that_it_was_given() {
    let sandbox = diverged();
    sandbox.git(&["commit", "-q", "--allow-empty", "-m", "Slow something down"]);
    sandbox.git(&["bisect", "start", "--term-old=fast", "--term-new=slow", "HEAD", "HEAD~2"]);
    recover(&sandbox, &[]).fact("1 marked fast and 1 slow").step(1, "`git bisect fast` or `git bisect slow`");
    sandbox.git(&["bisect", "fast"]);
    recover(&sandbox, &[]).fact("the first slow commit is");
}

#[test]
fn a_merge_has_set_uncommitted_work_aside() {
    let sandbox = diverged();
    sandbox.replace("shop/queue.rs", "12", "15");
    sandbox.try_git(&["merge", "--autostash", "other"]).exits(1);
    recover(&sandbox, &[])
        .fact("uncommitted work is set aside in")
        .fact("\"Use a lighter box\" on HEAD's side");
}

#[test]
fn commit_messages_are_read_whatever_encoding_git_is_set_to_print() {
    let sandbox = project();
    sandbox.git(&["commit", "-q", "--allow-empty", "-m", "Open the café"]);
    sandbox.git(&["config", "i18n.logOutputEncoding", "ISO-8859-1"]);
    recover(&sandbox, &[]).fact("\"Open the café\"");
}

#[test]
fn a_conflict_in_a_file_that_is_not_read_is_not_called_settled() {
    let sandbox = project();
    for (branch, version) in [("other", 2), ("third", 3)] {
        sandbox.git(&["switch", "-qc", branch, "main"]);
        sandbox.write("Cargo.lock", format!("version = {version}\n"));
        sandbox.write("logo.png", [0, 1, 0, 0, version]);
        sandbox.commit("Lock");
    }
    sandbox.try_git(&["merge", "other"]).exits(1);
    let dossier = recover(&sandbox, &[]);
    dossier.fact("was not read (binary").step(1, "Resolve the conflict in Cargo.lock:1 and logo.png");
}

#[test]
fn a_commit_made_during_a_bisect_is_saved_first() {
    let sandbox = project();
    (0..4).for_each(|_| _ = sandbox.git(&["commit", "-qm", "More", "--allow-empty"]));
    sandbox.git(&["bisect", "start", "HEAD", "HEAD~4"]);
    sandbox.git(&["commit", "-qm", "The fix", "--allow-empty"]);
    recover(&sandbox, &[]).step(1, "git switch -c").step(2, "git bisect");
}

#[test]
fn a_secret_counts_while_it_is_staged_or_unpushed() {
    let sandbox = project();
    sandbox.git(&["switch", "-qc", "keys"]);
    sandbox.write(".env", "KEY=plum-orchard\n");
    sandbox.git(&["add", ".env"]);
    std::fs::remove_file(sandbox.path(".env")).unwrap();
    recover(&sandbox, &[]).step(1, "credentials at .env");
    sandbox.git(&["commit", "-qm", "Add the key"]);
    sandbox.git(&["restore", ".env"]);
    recover(&sandbox, &[]).step(1, "credentials at .env");
}

#[test]
fn work_outside_the_scope_is_counted() {
    let sandbox = project();
    sandbox.replace(CART, "12", "15");
    recover(&sandbox, &["tests"]).fact("0 files under tests, and 1 elsewhere").step(1, "at the root");
}

#[test]
fn a_rebase_with_unstaged_changes_cannot_go_on() {
    let sandbox = diverged();
    sandbox.try_git(&["rebase", "--exec", "false", "HEAD~1"]).exits(1);
    sandbox.replace(CART, "9", "8");
    recover(&sandbox, &[]).step(1, "Stage or commit the unstaged changes");
}

#[test]
fn a_committed_rename_is_still_seen_after_an_edit() {
    let sandbox = project();
    sandbox.git(&["switch", "-qc", "move"]);
    sandbox.git(&["mv", CART, "shop/trolley.py"]);
    sandbox.commit("Move the cart");
    sandbox.replace("shop/trolley.py", "12", "15");
    recover(&sandbox, &[]).step(1, "shop/post.py:1");
}
