//! The tests, manifests and build output that go with each language.

use super::line_of;
use crate::support::Sandbox;

#[track_caller]
fn assert_all_say(files: &[(&str, &str, &str)]) {
    let sandbox = Sandbox::new();
    files.iter().for_each(|(path, content, _)| sandbox.write(path, content));
    sandbox.pact();
    for (path, _, said) in files {
        let line = sandbox.page_line(path);
        assert!(line.contains(said), "no {said:?} in {line}");
    }
}

#[test]
fn a_test_is_known_by_its_framework() {
    const SAID: &str = ", such as “refunds late returns”";
    assert_all_say(&[
        (
            "TillTest.kt",
            "class Checks {\n  @Test fun `refunds late returns`() {}\n}\n",
            "refunds late returns",
        ),
        ("TillTests.swift", "class TillTests: XCTestCase {\n  func testRefundsLateReturns() {}\n}\n", SAID),
        (
            "TillSuite.scala",
            "class TillSuite extends FunSuite {\n  test(\"refunds late returns\") {}\n}\n",
            SAID,
        ),
        ("till_test.dart", "void main() {\n  test('refunds late returns', () {});\n}\n", SAID),
        ("TillTest.php", "<?php\nit('refunds late returns', function () {});\n", SAID),
        ("till.bats", "@test \"refunds late returns\" {\n  run till\n}\n", SAID),
        ("till_spec.lua", "it(\"refunds late returns\", function() end)\n", SAID),
        ("till_test.exs", "defmodule TillTest do\n  test \"refunds late returns\" do\n  end\nend\n", SAID),
    ]);
}

#[test]
fn a_manifest_names_its_package() {
    assert_all_say(&[
        (
            "pubspec.yaml",
            "name: till # Phantom\ndescription: >-\n  Counts\n  cash.\n",
            "Dart package `till`: “Counts cash",
        ),
        (
            "mix.exs",
            "defmodule T do\n  def project, do: [app: :till, deps: []]\nend\n",
            "Elixir package `till`",
        ),
        (
            "Package.swift",
            "// name: \"Phantom\"\nlet package = Package(name: \"Till\")\n",
            "Swift package `Till`",
        ),
        ("till-1.rockspec", "package = \"till\"\n", "Lua package `till`"),
        ("build.sbt", "lazy val root = project\n", "The sbt build"),
    ]);
}

#[test]
fn a_route_in_a_kotlin_annotation_is_still_read() {
    let line = line_of("Refunds.kt", "@RequestMapping(\"/refunds\")\nclass Refunds\n");
    assert!(line.contains("Serves route `/refunds`"), "{line}");
}

#[test]
fn a_pack_leaves_out_build_output_only_beside_its_manifest() {
    let sandbox = Sandbox::without_git();
    sandbox.write("shop/mix.exs", "defmodule Shop.MixProject do\nend\n");
    sandbox.write("shop/deps/plug/plug.ex", "def fetched_code, do: 1\n");
    sandbox.write("tool/deps/graph.ex", "def own_code, do: 1\n");
    let pack = sandbox.warlock(&["pack", "--path", ".", "--task", "code", "--budget", "9000"]).succeeds().out;
    assert!(pack.contains("own_code") && !pack.contains("fetched_code"), "{pack}");
}
