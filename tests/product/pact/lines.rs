//! What the built-in describer says of files and directories, and what it leaves unsaid.

use crate::support::Sandbox;

fn pacted(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    files.iter().for_each(|(path, content)| sandbox.write(path, content));
    let run = sandbox.warlock(&["pact"]).succeeds();
    assert!(!run.err.contains("failed its check"), "{}", run.err);
    sandbox
}

/// Each file, and all that its line says between its size and its receipt.
#[track_caller]
fn assert_lines(cases: &[(&str, &str, &str)]) {
    let sandbox = pacted(&cases.iter().map(|(path, content, _)| (*path, *content)).collect::<Vec<_>>());
    for (path, _, expected) in cases {
        let line = sandbox.page_line(path);
        assert_eq!(line.split_once(" — ").unwrap().1.split_once(" <!--").unwrap().0, *expected);
    }
}

fn purpose(sandbox: &Sandbox, directory: &str) -> String {
    let page = &sandbox.all_pages()[directory];
    page.split("\n\n").nth(2).unwrap().split_once(" <!--").unwrap().0.to_owned()
}

#[test]
fn a_line_gives_the_kind_of_file_and_repeats_no_name() {
    assert_lines(&[
        (
            "till.py",
            "class Till(Register):\n    def open(self): pass\n",
            "Class extending `Register`. · declares `Till`, `open`",
        ),
        (
            "sums.ts",
            "export function net() {}\nexport function gross() {}\n",
            "Functions. · declares `net`, `gross`",
        ),
        (
            "rate.ts",
            "export interface Rate {}\nexport function convert() {}\n",
            "Interface, function. · declares `Rate`, `convert`",
        ),
        ("banner.tsx", "export function Banner() { return <h1/>; }\n", "Component. · declares `Banner`"),
        ("drawer.go", "package shop\nfunc (t *Till) Lock() {}\n", "Methods of `Till`. · declares `Lock`"),
        ("main.go", "package main\nfunc main() {}\n", "Entry point. · declares `main`"),
        ("index.ts", "export { refund } from \"./refund\";\n", "Re-exports `refund`."),
        ("shop.dart", "library;\nexport 'src/till.dart';\n", "Re-exports other modules. · Dart"),
        ("prices.yaml", "currency: EUR\n", "YAML settings. · declares `currency`"),
        (".editorconfig", "root = true\n", "Editor settings."),
    ]);
}

#[test]
fn a_line_tells_what_a_file_offers_the_outside() {
    assert_lines(&[
        (
            "app.py",
            "@shop.get(\"/refunds\")\ndef refunds(): pass\n",
            "Function. Serves route `/refunds`. · declares `refunds`",
        ),
        ("routes.js", "router.post('/pay', pay);\n", "JavaScript code. Serves route `/pay`."),
        ("cli.py", "parser.add_argument(\"-n\", \"--dry-run\")\n", "Python code. Takes flag `--dry-run`."),
        (
            "env.js",
            "connect(process.env.SHOP_URL);\n",
            "JavaScript code. Reads environment variable `SHOP_URL`.",
        ),
        (
            "bin.js",
            "cli.option('-c, --config <file>', 'in place of --port');\n",
            "JavaScript code. Takes flag `--config`.",
        ),
        ("mail.py", "send(app.config[\"SENDER\"])\n", "Python code. Reads setting `SENDER`."),
    ]);
}

#[test]
fn what_a_file_passes_on_or_sets_is_not_claimed_for_it() {
    let rust = "use okio::Sink;\npub fn log() {\n    Command::new(\"git\").env(\"GIT_PAGER\", \"\").args([\"--oneline\"]);\n    \
                env!(\"CARGO_PKG_NAME\");\n}\n";
    assert_lines(&[
        ("log.rs", rust, "Function. · declares `log`"),
        ("zone.py", "os.environ[\"TZ\"] = \"UTC\"\napp.config[\"DEBUG\"] = True\n", "Python code."),
        (
            "call.js",
            "client.post('/pay', order);\ncache.get('/menu');\nprocess.env.MODE = 'a';\n",
            "JavaScript code.",
        ),
    ]);
}

#[test]
fn a_test_file_says_what_it_tests_and_lists_no_case() {
    assert_lines(&[
        ("test_till.py", "def test_opens():\n    Till().open(Path('a'))\n", "Tests of `Till`."),
        (
            "shop_test.go",
            "package shop\nfunc TestNetPrice(t *testing.T) { NetPrice(1) }\n",
            "Tests of `NetPrice`.",
        ),
        (
            "test_sums.py",
            "def test_net_price():\n    net_price()\ndef test_rounds(): pass\n",
            "Tests of `net_price` and more.",
        ),
        (
            "test_refund.py",
            "def test_late_return_is_refused():\n    pass\n",
            "Tests of refund, such as “late return is refused”.",
        ),
        ("tests/fakes.py", "class FakeBank: pass\n", "Test code. · declares `FakeBank`"),
    ]);
}

#[test]
fn the_main_type_leads_and_tests_fields_and_private_constants_give_way() {
    let source = "const FLOAT: u32 = 1;\npub struct Jammed;\npub struct Till { cash: u32 }\nimpl Till {\n    \
                  pub fn open() {}\n    pub fn close() {}\n    pub fn count() {}\n    fn ring() {}\n}\n\
                  #[cfg(test)]\nmod tests {\n    #[test]\n    fn opens() {}\n}\n";
    assert_lines(&[(
        "till.rs",
        source,
        "Structs. · declares `Till`, `Jammed`, `open`, `close`, `count`, `ring` (+3)",
    )]);
}

#[test]
fn a_purpose_has_the_manifest_the_heaviest_language_and_the_leading_declarations() {
    let basket = format!("package cart\ntype Basket struct{{}}\n{}", "func (b Basket) Add() {}\n".repeat(40));
    let sandbox = pacted(&[
        ("go.mod", "module example.invalid/shop/v2\n"),
        ("default.nix", "{ a = 1; }\n"),
        ("shell.nix", "{ a = 1; }\n"),
        ("flake.nix", "{ a = 1; }\n"),
        ("pkg/cart/basket.go", &basket),
        ("pkg/cart/basket_test.go", "package cart\nfunc TestAdds(t *testing.T) {}\n"),
        ("pkg/post/courier.go", "package post\ntype Courier struct{}\n"),
        ("cmd/shop/main.go", "package main\nfunc main() {}\n"),
        ("examples/hello.go", "package main\nfunc main() {}\n"),
    ]);
    assert_eq!(purpose(&sandbox, "."), "The Go module `shop`. Go code around `Basket` and `Courier`.");
    assert_eq!(purpose(&sandbox, "cmd"), "Go program.");
    assert_eq!(purpose(&sandbox, "examples"), "Go examples: `hello.go`.");
}

#[test]
fn a_purpose_looks_through_a_chain_of_directories() {
    let sandbox = pacted(&[
        ("till/src/main/kotlin/com/shop/Till.kt", "class Till { fun open() {} }\n"),
        ("till/src/test/kotlin/com/shop/TillTest.kt", "class TillTest { @Test fun opens() { Till() } }\n"),
    ]);
    assert_eq!(purpose(&sandbox, "till"), "Kotlin code around `Till`.");
    assert_eq!(purpose(&sandbox, "till/src/test"), "Kotlin tests of `Till`.");
}

#[test]
fn the_lines_of_a_large_directory_list_fewer_names() {
    let sandbox = Sandbox::new();
    let source: String = (0..12).map(|number| format!("def step_{number}(): pass\n")).collect();
    (0..400).for_each(|number| sandbox.write(format!("jobs/job_{number}.py"), &source));
    sandbox.pact();
    assert!(sandbox.page_line("jobs/job_7.py").contains("`step_3` (+8)"));
}
