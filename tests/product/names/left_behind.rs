//! The uses that half-done work leaves behind, and that finished work does not.

use serde_json::json;

use super::{SHOP, committed, impact, project};
use crate::support::Sandbox;

/// Each use that is left behind, as `path:line why`.
#[track_caller]
fn left_behind(sandbox: &Sandbox) -> Vec<String> {
    let found = impact(sandbox, &[]);
    let uses = found["symbols"].as_array().unwrap().iter().flat_map(|it| it["uses"].as_array().unwrap());
    let stranded = uses.filter(|it| !it["mismatch"].is_null());
    stranded.map(|it| format!("{}:{} {}", it["path"], it["line"], it["mismatch"]).replace('"', "")).collect()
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

const TYPED: &str = r#"
--- go.mod
module example.test/m
--- store/store.go
package store
func Open() {}
--- base.go
package m
type App struct{}
type any = interface{}
func NewBase[T any, C any]() {}
func (c Context) Float64() {}
--- app.go
package m
import "example.test/m/store"
import "flag"
type Context struct{ App any }
var NewInt = NewBase[int, string]
func run() { store.Open(); flag.NewFlagSet().Float64(); _ = Context{App: nil} }
--- jvm/a/Saver.java
package a;
public interface Saver { void save(); }
--- jvm/a/Disk.java
package a;
public class Disk implements Saver {
  @Override
  public void save() {}
}
--- jvm/a/Nodes.java
package a;
class Node { void print() {} }
class Page extends Node { void print() {} }
class Reader { void go(Page page) { page.print(); } }
--- jvm/Text.kt
actual fun padText() {}
fun show() = padText()
--- jvm/b/Use.java
package b;
import a.Disk;
class Use { void go(Disk disk) { disk.save(); } }
--- src/lib.rs
pub trait Shape { fn draw(&self); }
pub enum Kind { Square(u32) }
impl Shape for Kind {
    fn draw(&self) {}
}
fn show(kind: Kind) { kind.draw() }
--- ask.py
class Prompt:
    def __init__(self, auto_fill):
        self.auto_fill = auto_fill
Prompt(auto_fill=1)
--- web/a.ts
export class Opts {}
export function start(opts: Opts) {}
--- web/b.ts
import { start } from './a'
export const again = (given: any) => start(given)"#;

#[test]
fn finished_work_leaves_nothing_behind() {
    let sandbox = committed(TYPED);
    sandbox.replace("base.go", "type App struct{}", "");
    sandbox.replace("base.go", "type any = interface{}", "");
    sandbox.replace(
        "jvm/a/Nodes.java",
        "extends Node { void print()",
        "extends Node { void print(int depth)",
    );
    sandbox.replace("jvm/Text.kt", "fun padText()", "fun padText(width: Int)");
    sandbox.replace("base.go", "Float64", "Float");
    sandbox.git(&["mv", "base.go", "core.go"]);
    sandbox.replace("ask.py", "self.auto_fill", "self.fills");
    sandbox.write("web/a.ts", sandbox.read("web/a.ts").replace("Opts", "Options"));
    assert_eq!(left_behind(&sandbox), [""; 0]);
    assert_eq!(
        impact(&sandbox, &["Kind"])["symbols"].as_array().unwrap().last().unwrap()["overrides"],
        json!([])
    );
}

#[test]
fn a_renamed_interface_method_and_a_moved_package_leave_uses_behind() {
    let sandbox = committed(TYPED);
    sandbox.replace("jvm/a/Saver.java", "save", "store");
    sandbox.replace("src/lib.rs", "{ fn draw", "{ fn paint");
    sandbox.git(&["mv", "store", "disk"]);
    let mut found = left_behind(&sandbox);
    found.sort();
    assert_eq!(found, ["app.go:6 removed", "jvm/a/Disk.java:4 override", "src/lib.rs:4 override"]);

    sandbox.git(&["reset", "-q", "--hard"]);
    sandbox.replace("jvm/a/Disk.java", "package a", "package c");
    sandbox.git(&["mv", "jvm/a/Disk.java", "jvm/Disk.java"]);
    let report = sandbox.warlock(&["recover"]).succeeds().out;
    assert!(report.contains("still uses `Disk` (moved): jvm/b/Use.java:2,3"), "{report}");
}
