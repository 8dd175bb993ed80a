//! Directories that get no page.

use crate::support::Sandbox;

const CODE: &str = "def hook(): pass\n";

fn paged(files: &[(&str, &str)]) -> Vec<String> {
    let sandbox = Sandbox::new();
    files.iter().for_each(|(path, content)| sandbox.write(path, content));
    sandbox.pact();
    sandbox.assert_all_fresh();
    sandbox.all_pages().into_keys().collect()
}

#[test]
fn places_that_other_tools_read_or_publish_are_folded() {
    let files = [
        (".github/tool.py", CODE),
        ("locale/de/site.po", "msgid \"\"\n"),
        ("web/package.json", "{}"),
        ("web/public/worker.js", "run();\n"),
        ("lib/public/api.py", CODE),
        ("mkdocs.yml", "docs_dir: 'manual'  # the site\n"),
        ("manual/hooks.py", CODE),
        ("guide/conf.py", CODE),
        ("guide/index.rst", "Guide\n"),
        ("bin/deploy", "#!/bin/sh\ntrue\n"),
    ];
    assert_eq!(paged(&files), [".", "bin", "lib", "lib/public", "web"]);
}

#[test]
fn warlockfold_adds_folds_and_undoes_them() {
    let rules = "\u{FEFF}legacy/\r\n!docs/api/\r\n";
    let files = [
        (".warlockfold", rules),
        ("legacy/a.py", CODE),
        ("docs/api/a.md", "# A\n"),
        ("docs/img/a.svg", "<svg/>"),
    ];
    assert_eq!(paged(&files), [".", "docs", "docs/api"]);
}

#[test]
fn a_folded_directory_has_the_state_of_its_line() {
    let sandbox = Sandbox::with_sample();
    sandbox.write("shop/art/icons/cart.svg", "<svg/>");
    sandbox.pact();
    sandbox.replace("shop/art/icons/cart.svg", "svg", "g");
    assert_eq!(sandbox.directories_that_are("stale"), [".", "shop", "shop/art", "shop/art/icons"]);
    sandbox.warlock(&["check", "shop/art"]).exits(3);
    sandbox.warlock(&["pact", "shop/art/icons"]).succeeds();
    sandbox.assert_all_fresh();
}

#[test]
fn a_directory_that_is_folded_or_excluded_later_loses_its_pages() {
    for rule_file in [".warlockfold", ".warlockignore"] {
        let sandbox = Sandbox::with_sample();
        sandbox.pact();
        sandbox.write(rule_file, "shop/\n");
        sandbox.pact();
        assert_eq!(sandbox.all_pages().into_keys().collect::<Vec<_>>(), [".", "site"]);
        sandbox.assert_all_fresh();
    }
}

#[test]
fn a_fixtures_own_page_is_left_alone() {
    let sandbox = Sandbox::with_sample();
    sandbox.pact();
    let page = sandbox.read("WARLOCK.md");
    sandbox.write("site/fixtures/WARLOCK.md", &page);
    sandbox.write("site/fixtures/a.py", CODE);
    sandbox.pact();
    sandbox.assert_all_fresh();
    sandbox.warlock(&["unpact", "."]).succeeds();
    assert_eq!(sandbox.read("site/fixtures/WARLOCK.md"), page);
}

fn with_samples(folder: &str) -> Sandbox {
    let sandbox = Sandbox::with_sample();
    (0..25).for_each(|number| sandbox.write(format!("{folder}/case_{number}/app.py"), CODE));
    sandbox
}

#[test]
fn a_large_tree_of_samples_is_folded_but_not_a_package_of_that_name() {
    for (folder, is_folded) in
        [("playground", true), ("tests/cases", true), ("cases", false), ("src/com/example", false)]
    {
        let sandbox = with_samples(folder);
        sandbox.pact();
        sandbox.assert_all_fresh();
        assert_eq!(!sandbox.all_pages().contains_key(folder), is_folded, "{folder}");
    }
}

#[test]
fn a_tree_of_samples_that_has_pages_keeps_them_until_it_is_unpacted() {
    let mut sandbox = with_samples("playground");
    // As the first release left it: with a page everywhere, and no rule that says so.
    sandbox.write(".warlockfold", "!playground/\n");
    sandbox.pact();
    std::fs::remove_file(sandbox.path(".warlockfold")).unwrap();
    assert_eq!(sandbox.pact()["pages_removed"], 0);
    sandbox.commit("Map it");
    sandbox.new_machine();
    sandbox.assert_all_fresh();
    sandbox.warlock(&["check", "--staged"]).succeeds();
    assert!(sandbox.all_pages().contains_key("playground/case_3"));

    sandbox.warlock(&["unpact", "playground"]).succeeds();
    sandbox.pact();
    sandbox.assert_all_fresh();
    assert!(sandbox.read("WARLOCK.md").contains("- `playground/` — Examples: `case_0`"));
    assert!(!sandbox.all_pages().contains_key("playground"));
}

#[test]
fn a_directory_of_over_a_thousand_files_is_folded_and_still_watched() {
    let sandbox = Sandbox::new();
    (0..1001).for_each(|number| sandbox.write(format!("jobs/job_{number}.py"), CODE));
    sandbox.pact();
    assert_eq!(sandbox.all_pages().into_keys().collect::<Vec<_>>(), ["."]);
    sandbox.replace("jobs/job_7.py", "pass", "return");
    sandbox.warlock(&["check"]).exits(3);
}
