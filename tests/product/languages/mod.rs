//! What each language gives a page: its names, and nothing from its comments.

mod ecosystems;
mod extents;

use crate::support::Sandbox;

/// A file whose every comment says `Phantom`, and the outline that it must have.
const PARSED: &[(&str, &str, &[&str])] = &[
    (
        "till.rs",
        "/// struct Phantom;\npub struct Till { float: u32 }\nimpl Till {\n    /* fn Phantom() {} */\n    \
         pub fn open_drawer(&self) {}\n}\npub const LIMIT: u32 = 1;\n",
        &["struct Till", "method Till.open_drawer", "constant LIMIT"],
    ),
    (
        "till.py",
        "\"\"\"class Phantom: pass\"\"\"\nLIMIT = 1\nclass Till:\n    # def Phantom(): pass\n    \
         def open_drawer(self):\n        \"\"\"Phantom\"\"\"\n        return 1\n",
        &["class Till", "method Till.open_drawer", "constant LIMIT"],
    ),
    (
        "till.ts",
        "/** class Phantom {} */\nexport interface Drawer { cash: number }\nexport class Till {\n  \
         openDrawer(): void {} // Phantom\n}\nexport const countCash = (d: Drawer) => d.cash;\n",
        &["interface Drawer", "class Till", "method Till.openDrawer", "function countCash"],
    ),
    (
        "till.tsx",
        "export function TillView() {\n  return <p>{/* Phantom */}open</p>;\n}\n",
        &["function TillView"],
    ),
    (
        "till.js",
        "// function Phantom() {}\nclass Till {\n  openDrawer() {}\n}\nexports.countCash = function () {};\n",
        &["class Till", "method Till.openDrawer", "function countCash"],
    ),
    (
        "till.go",
        "// Phantom\npackage till\ntype Till struct{ cash int }\n/* func Phantom() {} */\n\
         func (t *Till) OpenDrawer() {}\nfunc CountCash() int { return 0 }\n",
        &["struct Till", "method Till.OpenDrawer", "function CountCash"],
    ),
    (
        "Till.java",
        "/** class Phantom {} */\npublic class Till {\n  public void openDrawer() {} // Phantom\n}\n",
        &["class Till", "method Till.openDrawer"],
    ),
    (
        "till.c",
        "/* int Phantom(void); */\n#define LIMIT 1\nstruct till { int cash; };\n\
         int *open_drawer(struct till *t) { return 0; } // Phantom\n",
        &["struct till", "function open_drawer"],
    ),
    (
        "till.cpp",
        "// class Phantom {};\nclass SHOP_EXPORT Till {\n public:\n  void lock();\n};\n\
         void Till::openDrawer() {}\n",
        &["class Till", "method Till.lock", "method Till.openDrawer"],
    ),
    (
        "Till.cs",
        "/// <summary>Phantom</summary>\npublic class Till {\n  public void OpenDrawer() {}\n}\n",
        &["class Till", "method Till.OpenDrawer"],
    ),
    (
        "till.rb",
        "=begin\nclass Phantom; end\n=end\nclass Till\n  def open_drawer # Phantom\n    1\n  end\nend\n",
        &["class Till", "method Till.open_drawer"],
    ),
    (
        "Till.kt",
        "/* /* */ fun Phantom() {} */\n@Retention(RUNTIME) @Keep annotation class Audited\n\n\
         @InstallIn(Shop::class)\n@EntryPoint\ninterface Drawers {\n  fun first(): Drawer\n}\n\
         fun interface Clock { fun now(): Long }\nfun List<Sale>.totalCents() = 0\n\
         class Till\n@Inject\ninternal constructor(val float: Int) {\n  fun openDrawer() {}\n}\n",
        &[
            "class Audited",
            "method Drawers.first",
            "interface Clock",
            "function totalCents",
            "method Till.openDrawer",
        ],
    ),
    (
        "Till.swift",
        "// func Phantom() {}\nprotocol Drawer { var cash: Int { get } }\nstruct Till {}\n\
         extension Till {\n  func openDrawer() { done(.success(())) }\n}\nenum Coin { case penny }\n",
        &["interface Drawer", "struct Till", "method Till.openDrawer", "variant Coin.penny"],
    ),
    (
        "Till.scala",
        "/** def Phantom = 1 */\ntrait Drawer { def cash: Int }\nobject Till:\n  def openDrawer = 1\n\
         enum Coin:\n  case Penny\n",
        &["trait Drawer", "method Drawer.cash", "method Till.openDrawer", "variant Coin.Penny"],
    ),
    (
        "till.dart",
        "/// class Phantom {}\nmixin Drawer {}\nclass Till {\n  Till.empty();\n  bool holds(int n) => n > 0;\n}\n",
        &["trait Drawer", "method Till.empty", "method Till.holds"],
    ),
    (
        "till.php",
        "<!-- Phantom -->\n<?php\n# function Phantom() {}\nclass Till {\n  public const int LIMIT = 1;\n  \
         function __construct(public int $float) {}\n  function openDrawer() {}\n}\n",
        &["class Till", "constant Till.LIMIT", "field Till.float", "method Till.openDrawer"],
    ),
    (
        "till.sh",
        "# Phantom() { :; }\nreadonly LIMIT=1\nopen_drawer() {\n  echo \"$#\" {語,b}\n}\nfunction count-cash { :; }\n",
        &["constant LIMIT", "function open_drawer", "function count-cash"],
    ),
    (
        "till.lua",
        "--[[ function Phantom() end ]]\nlocal Till = {}\nfunction Till:open_drawer() end\nTill.count = function() end\n",
        &["method Till.open_drawer", "function Till.count"],
    ),
    (
        "till.ex",
        "defmodule Shop.Till do\n  @doc \"\"\"\n  def Phantom do\n  \"\"\"\n  def open!(n) when n > 0, do: n\n  \
         defmacro audit(x), do: x\nend\n",
        &["module Shop.Till", "function Till.open!", "macro Till.audit"],
    ),
    (
        "Clock.cs",
        "public class Clock {\n#if A\n  public void Fast() {}\n#elif B // Phantom\n  public void Steady() {}\n\
         #else\n#if C\n#else\n  public void Slow() {}\n#endif\n#endif\n}\n",
        &["method Clock.Fast", "method Clock.Steady", "method Clock.Slow"],
    ),
    (
        "shapes.h",
        "struct Shape { int sides; };\nstruct Square : Shape {\n  int edge;\n};\n",
        &["struct Shape", "struct Square", "field Square.edge"],
    ),
    (
        "unmarked.h",
        "struct Span {\n  Span() : length(0) {}\n  int grow(const Span &by) const { return 1; }\n  int length;\n};\n",
        &["struct Span", "method Span.grow"],
    ),
];

/// Files without a grammar, and a name that each must list.
const LEXED: &[(&str, &str, &str)] = &[
    ("till.ps1", "<# function Phantom {} #>\nfunction global:Open-Drawer {\n}\n", "Open-Drawer"),
    ("till.pl", "print <<END;\nsub Phantom {}\nEND\nsub Till::open_drawer {\n}\n", "open_drawer"),
    (
        "till.tf",
        "a = <<-EOT\n  module \"Phantom\" {}\n  EOT\nresource \"aws_vpc\" \"drawer\" {\n}\n",
        "drawer",
    ),
    ("till.sql", "-- CREATE TABLE Phantom;\nCREATE TABLE cash_drawer (id int);\n", "cash_drawer"),
    ("till.yaml", "# Phantom: 1\ncash_drawer:\n  open: true\n", "cash_drawer"),
    ("till.toml", "# [Phantom]\n[cash_drawer]\nopen = true\n", "cash_drawer"),
    (
        "Till.vue",
        "<!-- Phantom -->\n<script>\n// Phantom\nexport function openDrawer() {}\n</script>\n",
        "openDrawer",
    ),
];

#[track_caller]
fn line_of(name: &str, content: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write(name, content);
    sandbox.pact();
    sandbox.page_line(name)
}

#[track_caller]
fn assert_declares(line: &str, name: &str) {
    let declared = line.split_once("· declares ").map_or("", |(_, names)| names);
    assert!(declared.contains(&format!("`{name}`")), "no {name} in {line}");
}

#[test]
fn each_grammar_finds_kinds_and_owners_and_ignores_comments() {
    let sandbox = Sandbox::new();
    PARSED.iter().for_each(|(path, content, _)| sandbox.write(path, content));
    sandbox.pact();
    for (path, _, symbols) in PARSED {
        let line = sandbox.page_line(path);
        assert!(!line.to_lowercase().contains("phantom"), "{line}");
        for symbol in *symbols {
            let qualified = symbol.split(' ').next_back().unwrap();
            assert_declares(&line, qualified.split('.').next_back().unwrap());
            let shown = sandbox.warlock(&["show", "--json", &format!("{path}#{qualified}")]).succeeds();
            let [kind, name] = ["kind", "symbol"].map(|key| shown.json()[key].as_str().unwrap().to_owned());
            assert_eq!(format!("{kind} {name}"), *symbol, "{path}");
        }
    }
}

#[test]
fn other_languages_give_their_names_without_their_comments() {
    let sandbox = Sandbox::new();
    LEXED.iter().for_each(|(path, content, _)| sandbox.write(path, content));
    sandbox.pact();
    for (path, _, name) in LEXED {
        let line = sandbox.page_line(path);
        assert_declares(&line, name);
        assert!(!line.to_lowercase().contains("phantom"), "{line}");
    }
}

#[test]
fn names_are_found_inside_item_macros() {
    let line = line_of("net.rs", "cfg_net! {\n    cfg_unix! {\n        pub fn bind_socket() {}\n    }\n}\n");
    assert_declares(&line, "bind_socket");
}

#[test]
fn a_half_typed_file_keeps_the_names_on_both_sides_of_the_fault() {
    for (path, content) in [
        ("a.rs", "pub fn first_step() {}\npub fn broken(x: {\n    let y = (\npub fn last_step() {}\n"),
        ("a.py", "def first_step():\n    pass\ndef broken(x,\n    y = (\ndef last_step():\n    pass\n"),
        ("a.ts", "export function first_step() {}\nexport const b = <T,(\nexport function last_step() {}\n"),
    ] {
        let line = line_of(path, content);
        ["first_step", "last_step"].iter().for_each(|name| assert_declares(&line, name));
    }
}

#[test]
fn a_file_past_a_parser_limit_says_so_and_keeps_its_names() {
    let nested = format!("def weigh_parcel():\n    return {}1{}\n", "(\n".repeat(3000), ")\n".repeat(3000));
    let line = line_of("deep.py", &nested);
    assert!(line.contains("nesting limit"), "{line}");
    assert_declares(&line, "weigh_parcel");
}

#[test]
fn markdown_is_described_by_its_headings_alone() {
    let line = line_of(
        "guide.md",
        "# Refunds ![Phantom](badge.svg)\n\nPhantom prose.\n\n```sh\n# Phantom\n```\n\n## Late returns\n",
    );
    assert!(line.contains("Refunds") && line.contains("Late returns") && !line.contains("Phantom"), "{line}");
}

#[test]
fn the_last_places_on_a_line_go_to_names_with_new_words() {
    let alike: String = (0..20).map(|number| format!("def get_cookie_{number}():\n    pass\n")).collect();
    let line = line_of("jar.py", &format!("{alike}def sign_session():\n    pass\n"));
    assert!(line.contains("`get_cookie_14`, `sign_session` (+5)"), "{line}");
}
