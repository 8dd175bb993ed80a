use serde_json::{Value, json};

use super::{SHOP, project};
use crate::support::Sandbox;

fn committed(files: &str) -> Sandbox {
    let sandbox = project(files);
    sandbox.commit("start");
    sandbox
}

#[track_caller]
fn impact(sandbox: &Sandbox, args: &[&str]) -> Value {
    sandbox.warlock(&[&["impact", "--json"], args].concat()).succeeds().json()
}

/// Each use that is left behind, as `path:line why`.
#[track_caller]
fn left_behind(sandbox: &Sandbox) -> Vec<String> {
    let found = impact(sandbox, &[]);
    let uses = found["symbols"].as_array().unwrap().iter().flat_map(|it| it["uses"].as_array().unwrap());
    let stranded = uses.filter(|it| !it["mismatch"].is_null());
    stranded.map(|it| format!("{}:{} {}", it["path"], it["line"], it["mismatch"]).replace('"', "")).collect()
}

#[test]
fn a_new_signature_leads_to_its_callers_and_their_tests() {
    let sandbox = committed(SHOP);
    sandbox.write("shop/jobs.py", sandbox.read("shop/jobs.py"));
    assert!(sandbox.warlock(&["impact"]).succeeds().out.starts_with("Nothing has changed"));
    sandbox.replace("shop/locks.py", "Lock:\n    def release(self)", "Lock:\n    def release(self, owner)");
    let out = sandbox.warlock(&["impact"]).succeeds().out;
    let opening = "shop/locks.py:2 Lock.release: new signature, 2 uses (1 only possible), 1 LEFT BEHIND
  [old arguments] shop/jobs.py:6 in finish: lock.release()
  [possible] shop/plugin.py:2 in tidy: thing.release()
  overridden by shop/locks.py#FileLock.release

Tests, likeliest first; others may reach this too:
  tests/test_jobs.py: uses finish, which uses Lock.release";
    assert!(out.starts_with(opening) && out.contains("Run: pytest tests/test_jobs.py"), "{out}");

    sandbox.commit("take an owner");
    assert_eq!(impact(&sandbox, &[])["symbols"], json!([]));
    assert_eq!(impact(&sandbox, &["--base", "HEAD~1"])["symbols"][0]["change"], "signature");
    sandbox.warlock(&["impact", "--base", "nowhere"]).fails(1, "knows no commit");
}

#[test]
fn a_call_is_left_behind_only_if_it_no_longer_fits() {
    let sandbox = committed(SHOP);
    let start = sandbox.read("shop/locks.py");
    let both = |why| vec![format!("shop/jobs.py:11 {why}"), format!("shop/locks.py:3 {why}")];
    for (parameters, expected) in [
        ("text: str, level=0", vec![]),
        ("text: str | None", vec![]),
        ("message: str", vec![]),
        ("text: str, *, level", both("arguments")),
        ("code: int", both("type")),
    ] {
        sandbox.write("shop/locks.py", start.replace("text: str", parameters));
        assert_eq!(left_behind(&sandbox), expected, "{parameters}");
    }
    sandbox.replace("shop/jobs.py", "'shipped'", "7");
    assert_eq!(left_behind(&sandbox), ["shop/locks.py:3 type"]);
    let report = sandbox.warlock(&["recover", "--report", "json"]).succeeds().json();
    assert!(report["recommendations"][0].to_string().contains("shop/locks.py:3"), "{report}");
}

#[test]
fn what_is_gone_is_still_used_only_where_it_was_meant() {
    let sandbox = committed(SHOP);
    sandbox.replace("shop/builds.py", "def release", "def publish");
    assert_eq!(left_behind(&sandbox), ["shop/jobs.py:10 removed", "tests/test_builds.py:5 removed"]);
    std::fs::remove_file(sandbox.path("shop/builds.py")).unwrap();
    assert!(left_behind(&sandbox).contains(&"shop/jobs.py:1 removed".to_owned()));
}

const CLASSES: &str = "
--- shop/__init__.py
from .core import Plain
--- shop/core.py
from enum import Enum
class Color(Enum):
    RED = 1
class Base:
    def __init__(self, size):
        self.width = size
    def run(self):
        self.hook()
    def hook(self): ...
class Plain(Base):
    def hook(self): ...
class Own(Base):
    def __init__(self): ...
--- shop/names.py
def look_up(): ...
--- use.py
from shop import Plain, core, names
Plain(2).width
core.Own()
core.Color.RED
names.look_up()
--- web/index.ts
export { price } from './core'
--- web/core.ts
export function price() {}
export enum Size { Small, Large }
export class Base { constructor(size: number) {} }
export class Plain extends Base {}
price()
--- web/use.ts
import { price } from './index'
import { Plain, Size } from './core'
new Plain(Size.Small)";

#[test]
fn half_done_work_on_classes_and_exports_leaves_uses_behind() {
    let sandbox = committed(CLASSES);
    for (path, old, new, expected) in [
        ("shop/core.py", "(self, size)", "(self, size, depth)", &["use.py:2 arguments"][..]),
        ("shop/core.py", "self.width", "self.breadth", &["use.py:2 removed"]),
        ("shop/core.py", "RED", "ROSE", &["use.py:4 removed"]),
        ("shop/core.py", "hook()\n    def hook", "step()\n    def step", &["shop/core.py:11 override"]),
        ("shop/core.py", "self.hook()\n    def hook(self): ...", "Plain(1).hook()", &[]),
        ("shop/__init__.py", "from .core import Plain", "", &["use.py:1 removed", "use.py:2 removed"]),
        ("web/index.ts", "price", "Size", &["web/use.ts:1 removed"]),
        ("web/core.ts", "export function", "function", &["web/index.ts:1 removed", "web/use.ts:1 removed"]),
        ("web/core.ts", "Small", "Tiny", &["web/use.ts:3 removed"]),
        ("web/core.ts", "size: number", "size: number, depth: number", &["web/use.ts:3 arguments"]),
    ] {
        sandbox.replace(path, old, new);
        assert_eq!(left_behind(&sandbox), expected, "{old} to {new}");
        let report = sandbox.warlock(&["recover", "--report", "json"]).succeeds().json();
        let first_step = report["recommendations"][0]["text"].as_str().unwrap();
        assert_eq!(first_step.starts_with("Update"), !expected.is_empty(), "{old} to {new}: {first_step}");
        sandbox.git(&["checkout", "-q", "."]);
    }
    sandbox.git(&["mv", "shop/names.py", "shop/titles.py"]);
    assert_eq!(left_behind(&sandbox), ["use.py:5 removed"]);
}

#[test]
fn an_attribute_is_declared_by_its_first_assignment() {
    let sandbox = project(CLASSES);
    sandbox.write("other.py", "def draw(width): return width\n");
    for name in ["Base.width", "shop/core.py#Base.width"] {
        let found = sandbox.warlock(&["refs", "--json", name]).succeeds().json();
        assert_eq!([&found["declarations"][0]["start"], &found["possible_use_count"]], [6, 0], "{found}");
        assert_eq!(found["uses"].as_array().unwrap().last().unwrap()["path"], "use.py");
    }
}

#[test]
fn a_line_outside_any_symbol_is_not_called_unchanged() {
    let out = committed(CLASSES).warlock(&["impact", "web/use.ts:99"]).succeeds().out;
    assert!(out.starts_with("Outside any symbol, so no use was traced: web/use.ts"), "{out}");
}

#[test]
fn test_files_go_only_to_a_command_that_takes_them() {
    let sandbox = project(
        "
--- cart/src/cart.ts
export function price() {}
--- cart/__tests__/cart.spec.ts
import { price } from '../src/cart'
--- cart/__tests__/stores/full.ts
import { price } from '../../src/cart'",
    );
    sandbox.write("cart/package.json", r#"{"scripts": {"test": "npm run build && tsc"}}"#);
    for (root, command) in [
        (r#"{"scripts": {"test": "tsc && jest --ci"}}"#, "npm test -- cart/__tests__/cart.spec.ts"),
        (
            r#"{"scripts": {"test": "npm run unit --", "unit": "node --test"}}"#,
            "npm test -- cart/__tests__/cart.spec.ts",
        ),
        (r#"{"devDependencies": {"vitest": "3"}}"#, "npx --no vitest run cart/__tests__/cart.spec.ts"),
        (r#"{"scripts": {"test": "node all.js"}}"#, "npm test"),
    ] {
        sandbox.write("package.json", root);
        assert_eq!(impact(&sandbox, &["price"])["command"], command);
    }
}

#[test]
fn cargo_is_given_the_target_that_holds_a_test() {
    let sandbox = project(
        "
--- Cargo.toml
[[test]]
name = 'it'
path = 'tests/all/main.rs'
--- src/lib.rs
pub fn tax_rate() {}
--- src/bin/tool.rs
fn parse_flags() {}
#[test]
fn parses() { parse_flags() }
--- tests/all/tax.rs
fn is_low() { tax_rate() }",
    );
    assert_eq!(impact(&sandbox, &["tax_rate"])["command"], "cargo test --test it");
    assert_eq!(impact(&sandbox, &["parse_flags"])["command"], "cargo test --bin tool");
}

#[test]
fn a_comment_changes_no_symbol_and_a_limit_is_counted() {
    let sandbox = committed(SHOP);
    sandbox.replace("shop/locks.py", "class Lock:", "class Lock:  # held by one job");
    let found = impact(&sandbox, &[]);
    assert_eq!([&found["symbols"], &found["other_files"]], [&json!([]), &json!(["shop/locks.py"])]);
    let out = sandbox.warlock(&["impact", "shop/locks.py", "--limit", "1"]).succeeds().out;
    assert!(out.contains("[4 more symbols;"), "{out}");
    assert_eq!(impact(&sandbox, &["Build.release"])["tests"][0]["path"], "tests/test_builds.py");
    sandbox.warlock(&["impact", "Nothing.here"]).fails(1, "no file or declaration");
}

#[test]
fn without_a_commit_all_is_new_and_without_git_a_symbol_still_works() {
    assert_eq!(impact(&project(SHOP), &[])["symbols"][0]["change"], "added");
    let sandbox = Sandbox::without_git();
    sandbox.write("a.py", "def load(): ...\nload()\n");
    sandbox.warlock(&["impact"]).fails(1, "no git repository");
    assert_eq!(impact(&sandbox, &["load"])["symbols"][0]["use_count"], 1);
}

#[test]
fn the_command_is_the_projects_own() {
    let sandbox = project(
        r#"
--- api/go.mod
module example.invalid/api
--- api/cart/cart.go
package cart
func Total() {}
--- api/cart/cart_test.go
package cart
func TestTotal() { Total() }
--- web/package.json
{"scripts": {
"test": "vitest run"}}
--- web/pnpm-lock.yaml
--- web/my cart.ts
export function price() {}
--- web/my cart.test.ts
import { price } from './my cart'
--- core/Cargo.toml
[package]
--- core/src/lib.rs
mod tax;
--- core/src/tax.rs
pub fn rate() {}
#[test]
fn is_low() { rate() }
--- jvm/pom.xml
<project/>
--- jvm/src/main/java/Fee.java
class Fee {}
--- jvm/src/test/java/FeeTest.java
class FeeTest { Fee fee; }"#,
    );
    for (target, command) in [
        ("Total", "cd api && go test ./cart -run '^(TestTotal)$'"),
        ("price", "cd web && pnpm test 'my cart.test.ts'"),
        ("rate", "cd core && cargo test -- tax"),
        ("Fee", "cd jvm && mvn test '-Dtest=FeeTest' '-Dsurefire.failIfNoSpecifiedTests=false'"),
    ] {
        let given = impact(&sandbox, &[target])["command"].as_str().map(shell_words::split);
        assert_eq!(given.unwrap().unwrap(), ["sh", "-c", command]);
    }
}

#[test]
fn a_pack_can_add_callers_but_none_that_it_excludes() {
    let sandbox = project(SHOP);
    let pack = ["pack", "--path", ".", "--task", "Lock.release", "--budget", "4000", "--callers"];
    let out = sandbox.warlock(&[&pack[..], &["--exclude", "shop/plugin.py"]].concat()).succeeds().out;
    assert!(out.contains("## Callers and tests") && out.contains("shop/jobs.py:6 in finish"), "{out}");
    assert!(!out.contains("thing.release"), "{out}");
}
