//! Credentials reach no page, model or reply, and masking hides no edit. The shapes have a table of their own.

use serde_json::{Value, json};

use crate::support::{Sandbox, made_up_token};

const NOTICE: &str = "credentials are masked";
const MADE_UP: &str = "F4k3N0tR3aL0nLy4T3sT";

fn pack(sandbox: &Sandbox, flags: &[&str]) -> String {
    let args = ["pack", "--path", ".", "--task", "sign in", "--budget", "4000"];
    sandbox.warlock(&[&args, flags].concat()).succeeds().out
}

fn show(sandbox: &Sandbox, args: &[&str]) -> Value {
    sandbox.warlock(&[&["show", "--json"], args].concat()).succeeds().json()
}

#[test]
fn a_reply_says_so_when_it_holds_a_mask_and_only_then() {
    let sandbox = Sandbox::new();
    for (argument, is_masked) in [("guest".to_owned(), false), (made_up_token(), true)] {
        sandbox.write("login.py", format!("sign_in('{argument}')\nleave()\n"));
        let reply = |args: &[&str]| sandbox.warlock(args).succeeds().out;
        for reply in [reply(&["show", "login.py"]), reply(&["refs", "sign_in"]), pack(&sandbox, &[])] {
            assert_eq!(
                (reply.contains(NOTICE), reply.contains(&argument)),
                (is_masked, !is_masked),
                "{reply}"
            );
        }
        assert_eq!(show(&sandbox, &["login.py"])["masked"], is_masked);
        assert_eq!(show(&sandbox, &["login.py:2-2"])["masked"], false);
    }
}

#[test]
fn an_edit_to_a_masked_value_is_still_an_edit() {
    let sandbox = Sandbox::new();
    sandbox.write("login.py", format!("import vault\npassword = '{MADE_UP}1'\n"));
    sandbox.commit("Sign in");
    let targets = ["login.py", "login.py:1-1"];
    let hashes = targets.map(|target| show(&sandbox, &[target])["hash"].as_str().unwrap().to_owned());
    sandbox.replace("login.py", "1'", "2'");

    let unchanged =
        [0, 1].map(|at| show(&sandbox, &[targets[at], "--known", &hashes[at]])["unchanged"].clone());
    assert_eq!(unchanged, [false, true]);
    let packed = pack(&sandbox, &["--diff"]);
    let hunk = "@@ -1,2 +1,2 @@\n import vault\n-password = '[REDACTED]'\n+password = '[REDACTED]'\n";
    assert!(packed.contains(hunk) && !packed.contains(MADE_UP), "{packed}");
}

#[test]
fn nothing_that_a_pact_or_a_search_stores_holds_a_credential() {
    let sandbox = Sandbox::new();
    let cell = json!({"cell_type": "code", "source": [format!("password = \"{MADE_UP}\"\n"), "sign_in = 1"]});
    sandbox.write("app/study.ipynb", format!("{:#}", json!({"cells": [cell]})));
    sandbox.write("app/hooks.py", format!("app.get(\"/hook?token={MADE_UP}\", sign_in)\n"));
    sandbox.write("app/.env-prod", format!("SIGN_IN={MADE_UP}\n"));
    sandbox.pact();

    assert!(!pack(&sandbox, &[]).contains(MADE_UP));
    assert!(
        show(&sandbox, &["app/study.ipynb"])["text"].as_str().unwrap().contains("\"[REDACTED]\"\nsign_in")
    );
    let stored =
        sandbox.contents(sandbox.home()).into_values().map(|bytes| String::from_utf8_lossy(&bytes).into());
    assert!(!stored.chain(sandbox.all_pages().into_values()).any(|text| text.contains(MADE_UP)));
}

#[test]
fn a_dossier_masks_by_each_files_syntax_and_keeps_names() {
    let sandbox = Sandbox::with_sample();
    sandbox.commit("Start");
    let (branch, migration) = ("fix/SHOP-48213-sign-in", "db/3f9a1c2b7d4e_add_token_column.py");
    sandbox.git(&["branch", "-m", branch]);
    sandbox.write(migration, "DB_PASSWORD=typed\n");
    sandbox.write("app.yaml", "password: plumorchard\n");
    sandbox.write("secrets/db_password", "plumorchard\n");
    sandbox.git(&["add", "-A"]);

    let dossier = sandbox.warlock(&["recover", "--report", "json"]).succeeds().out;
    assert!(!dossier.contains("plumorchard"), "{dossier}");
    for kept in [branch, migration, "app.yaml:1 looks as if it adds a credential", "looks like a secret file"]
    {
        assert!(dossier.contains(kept), "no {kept} in {dossier}");
    }
    assert!(!dossier.contains(".py:1 looks as if"));
}

/// Pages that were written before such a name was known hold its content's digest, and must stay fresh.
#[test]
fn a_withheld_file_keeps_the_receipt_of_an_ordinary_one() {
    let sandbox = Sandbox::with_sample();
    for name in ["site/.env-prod", "site/plain"] {
        sandbox.write(name, "STRIPE=made-up\n");
    }
    sandbox.pact();
    sandbox.assert_all_fresh();

    let stamp = |name| sandbox.page_line(name).rsplit_once("<!--").unwrap().1.trim()[1..13].to_owned();
    assert_eq!(stamp("site/.env-prod"), stamp("site/plain"));
    assert!(sandbox.page_line("site/.env-prod").contains("(secret)"));
    sandbox.warlock(&["show", "site/.env-prod"]).fails(2, "secret file");
}
