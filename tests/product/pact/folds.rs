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
