//! Secrets, programs that the repository configures, and limits.

use super::{CART, project, recover};
use crate::support::made_up_token;

#[test]
fn no_seeded_secret_is_shown() {
    let (sandbox, token) = (project(), made_up_token());
    sandbox.write("old.env", "plum-orchard\n");
    sandbox.write("gone.py", format!("KEY = '{token}'\n"));
    sandbox.commit(&format!("Rotate {token}"));
    sandbox.git(&["switch", "-qc", &format!("fix/{token}")]);
    sandbox.replace(CART, "12", "15");
    sandbox.git(&["stash", "push", "-qm", &token]);
    sandbox.git(&["mv", "old.env", "plain.txt"]);
    sandbox.git(&["rm", "-q", "gone.py"]);
    sandbox.write(".env", "plum-orchard\n");
    sandbox.replace(CART, "12", &format!("login('{token}')  # TODO: hide {}", &token[4..]));
    sandbox.write("deploy.sh", "DB_PASSWORD=plum-orchard-7\n");
    sandbox.write("../run.log", format!("FAILED a.py::test[{token}]\n1 failed\n"));
    let dossier = recover(&sandbox, &["--test-log", "../run.log"]);
    dossier
        .inference(".env looks like a secret file")
        .inference("shop/cart.py:3 looks as if it adds a credential");
    assert!(dossier.diff(CART, "unstaged").contains("login('[REDACTED]')"));
    assert!(dossier.list("evidence").iter().any(|record| record["redacted"] == true));
    for report in ["text", "markdown"] {
        let out =
            sandbox.warlock(&["recover", "--report", report, "--test-log", "../run.log"]).succeeds().out;
        assert!(!out.contains(&token[4..]) && !out.contains("plum-orchard"), "{out}");
        assert!(out.contains(if report == "text" { "credentials are masked" } else { "redacted" }), "{out}");
    }
}

#[test]
fn an_excluded_file_is_named_and_not_read() {
    let sandbox = project();
    sandbox.write("private/gone.py", "PLAN = 'plum-orchard'\n");
    sandbox.write(".warlockignore", "private/\n");
    sandbox.commit("Keep plans private");
    sandbox.git(&["rm", "-q", "private/gone.py"]);
    sandbox.write("private/new.py", "PLAN = 'plum-orchard'\n");
    recover(&sandbox, &[]).fact("private/new.py is new and untracked (file that .warlockignore excludes)");
}

#[test]
fn no_program_that_the_repository_configures_is_run() {
    let sandbox = project();
    sandbox.write(".gitattributes", "*.py diff=own filter=own\n");
    sandbox.commit("Add attributes");
    sandbox.git(&["switch", "-qc", "work"]);
    sandbox.replace(CART, "12", "13");
    sandbox.commit("Change the box");
    sandbox.replace(CART, "13", "14");
    sandbox.git(&["stash", "-q"]);
    let marker = sandbox.outside().join("ran");
    for key in ["core.fsmonitor", "core.pager", "diff.external", "diff.own.textconv", "filter.own.clean"] {
        sandbox.git(&["config", key, &format!("touch {}; cat", marker.display())]);
    }
    sandbox.replace(CART, "13", "15");
    recover(&sandbox, &[]).fact("changed `basket_weight`");
    assert!(!marker.exists());
}

#[test]
fn whatever_a_limit_skips_is_a_warning() {
    let sandbox = project();
    (0..205).for_each(|number| sandbox.write(format!("data/{number}.csv"), "a,b\n"));
    sandbox.write("huge.py", "x = 1\n".repeat(200_000));
    sandbox.write("a long.txt", "some words\n".repeat(4000));
    sandbox.write(format!("{}deep.py", "d/".repeat(20)), "x = 1\n");
    let dossier = recover(&sandbox, &[]);
    dossier.warns("Read only 200 of 207 changed files").warns("Did not read huge.py, which is over 1.0 MB");
    dossier
        .warns("1 untracked file more than 16 directories deep")
        .warns("only the first 32.0 KB of a long.txt");
    assert_eq!(dossier.0["overview"]["untracked"], 208);
}
