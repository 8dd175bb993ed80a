//! Each language's rules for names. A comment marks the lines that must be listed, and no other may be.

use std::collections::BTreeSet;

use super::{project, split};

#[track_caller]
fn assert_uses(target: &str, files: &str) {
    let mut marked = BTreeSet::new();
    for (path, text) in split(files) {
        for (line, code) in (1..).zip(text.lines()) {
            let mark = ["resolved", "possible"].into_iter().find(|mark| code.ends_with(mark));
            marked.extend(mark.map(|mark| format!("{path}:{line} {mark}")));
        }
    }
    let found = project(files).warlock(&["refs", target, "--json"]).succeeds().json();
    let place = |it: &serde_json::Value| {
        format!("{}:{} {}", it["path"], it["line"], it["certainty"]).replace('"', "")
    };
    assert_eq!(found["uses"].as_array().unwrap().iter().map(place).collect::<BTreeSet<_>>(), marked);
}

#[test]
fn python_follows_annotations_assignments_and_reexports() {
    assert_uses(
        "src/shop/cart.py#Cart.total",
        r#"
--- src/shop/__init__.py
from .cart import Cart as Basket
--- src/shop/cart.py
class Cart:
    def total(self): ...
    @classmethod
    def empty(cls):
        return cls()
class Bill:
    def total(self): ...
class Sale(Cart):
    def twice(self):
        return self.total() * 2  # resolved
--- tests/test_cart.py
import typing as t
import shop
from shop.cart import Bill
class Till:
    def __init__(self, cart: "t.Optional[shop.Basket]"):
        self.cart = cart
    @property
    def all(self) -> list[shop.Basket]: ...
    def ring(self, thing, counts: dict):
        self.cart.total()  # resolved
        [each.total() for each in self.all]  # resolved
        paid = shop.Basket.empty()
        paid.total()  # resolved
        paid = Bill()
        paid.total()
        counts.total()
        thing.total()  # possible
        getattr(thing, "total")  # possible
        print("the total is", total=1)"#,
    );
}

#[test]
fn a_function_is_followed_through_its_aliases_and_not_into_a_shadow() {
    assert_uses(
        "lib/dates.py#parse",
        "
--- lib/dates.py
def parse(text): ...
--- lib/urls.py
def parse(text): ...
--- app.py
from lib.dates import parse as read_date  # resolved
from lib import dates, urls
import ast
read_date('1')  # resolved
dates.parse('1')  # resolved
urls.parse('1')
ast.parse('1')
def run(parse):
    parse('1')",
    );
}

#[test]
fn typescript_follows_paths_barrels_generics_and_callbacks() {
    assert_uses(
        "src/cart.ts#Cart.total",
        r#"
--- tsconfig.json
{ /* a comment */ "compilerOptions": { "paths": { "@shop/*": ["./src/*"], } } }
--- src/cart.ts
export interface Priced { total(): number }
export default class Cart implements Priced { total() { return 1 } }
export class Bill { total() { return 2 } }
--- src/index.ts
export { default as Basket } from './cart.js'
export * from './cart'
--- app/main.ts
import { Basket, Bill, type Priced } from '@shop/index'
class Box<T> { open(): T { return null! } }
type Handler = (cart: Basket) => void
interface On {
  <A>(handler: Handler): Box<A>
  // The grammar needs help with these.
  <A, B>(first: A, second: B, handler: Handler): Box<B>
  <A>(name: string, handler: Handler): Box<A>
}
declare const on: On
async function run(box: Box<Basket>, load: () => Promise<Basket[]>, priced: Priced, thing: any) {
  box.open().total() // resolved
  ;(await load()).map((each) => each.total()) // resolved
  on('paid', (cart) => cart.total()) // resolved
  priced.total() // resolved
  new Bill().total()
  thing.total() // possible
  return { total: 1 }
}"#,
    );
}

#[test]
fn javascript_follows_commonjs_and_workspace_packages() {
    assert_uses(
        "packages/math/src/add.js#add",
        r#"
--- packages/math/package.json
{"name": "@shop/math", "main": "dist/index.js"}
--- packages/math/src/add.js
function add(a, b) { return a + b }
module.exports = add // resolved
--- packages/math/src/index.js
const plus = require('./add') // resolved
module.exports = { plus } // resolved
--- app.js
const { plus } = require('@shop/math') // resolved
plus(1, 2) // resolved
new Set().add(1)"#,
    );
}

#[test]
fn go_follows_fields_embedding_results_and_interfaces() {
    assert_uses(
        "Branch.Checkout",
        r#"
--- go.mod
module example.invalid/app
--- vcs/branch.go
package vcs
type Branch struct{}
func (b *Branch) Checkout(name string) {}
func Open() (*Repo, error) { return nil, nil }
--- vcs/repo.go
package vcs
type Repo struct {
	*Branch
	All map[string]*Branch
	Tag Tag
}
type Tag struct{}
func (t Tag) Checkout(name string) {}
--- ui/keys.go
package ui
import ( "example.invalid/app/vcs"; "example.invalid/lib" )
type Switcher interface { Checkout(name string) }
func Press(s Switcher) {
	repo, _ := vcs.Open()
	repo.Checkout("main") // resolved
	for _, each := range repo.All {
		each.Checkout("main") // resolved
	}
	s.Checkout("main") // resolved
	repo.Tag.Checkout("v1")
	lib.Checkout("main")
	lib.Find().Checkout("main") // possible
}"#,
    );
}

#[test]
fn rust_follows_modules_impls_wrappers_and_macros() {
    assert_uses(
        "core/src/cart/mod.rs#Cart.total",
        r#"
--- core/Cargo.toml
[package]
name = "shop-core"
--- core/src/lib.rs
mod cart;
pub use cart::{Bill, Cart as Basket};
--- core/src/cart/mod.rs
mod build;
pub struct Cart;
pub struct Bill;
impl Cart { pub fn total(&self) -> u32 { 1 } }
impl Bill { pub fn total(&self) -> u32 { 2 } }
--- core/src/cart/build.rs
use super::*;
impl Cart {
    pub fn open() -> Result<Self, ()> { Ok(Cart) }
    fn twice(&self) -> u32 { self.total() * 2 } // resolved
}
--- core/tests/cart.rs
use shop_core::{Basket, Bill};
use std::sync::{Arc, Mutex};
fn check(shared: Arc<Mutex<Basket>>, all: &[Basket], bill: Option<Bill>) -> Result<(), ()> {
    assert_eq!(Basket::open()?.total(), 1); // resolved
    shared.lock().unwrap().total(); // resolved
    all.iter().map(|each| each.total()); // resolved
    all.iter().map(Basket::total); // resolved
    if let Some(bill) = bill { bill.total(); }
    outside::find().total(); // possible
    let total = 1;
    Ok(drop(total))
}"#,
    );
}

#[test]
fn java_follows_packages_inheritance_and_lambdas() {
    assert_uses(
        "Cart.total",
        "
--- src/shop/Cart.java
package shop;
public class Cart { public int total() { return 1; } public static Cart open() { return null; } }
--- src/shop/Sale.java
package shop;
class Sale extends Cart {
  int twice(int total) { return total() * 2; } // resolved
  int half(int total) { return total / 2; }
}
--- src/bills/Cart2.java
package bills;
public class Cart2 { public int total() { return 2; } }
--- src/app/Main.java
package app;
import static shop.Cart.open;
import java.util.List;
import bills.*;
class Main {
  void run(List<shop.Cart> all, Cart2 bill) {
    open().total(); // resolved
    all.forEach(each -> each.total()); // resolved
    for (var each : all) each.total(); // resolved
    bill.total();
    Outside.find().total(); // possible
  }
}",
    );
}

#[test]
fn kotlin_follows_companions_extensions_and_java() {
    assert_uses(
        "Cart.total",
        "
--- shop/Cart.kt
package shop
class Cart {
  fun total(): Int = 1
  companion object {
    fun open() = Cart()
  }
}
class Bill {
  fun total(): Int = 2
}
fun Cart.twice() = total() * 2 // resolved
fun Bill.cart(): Cart = Cart()
--- app/Main.kt
package app
import shop.Cart as Basket
import shop.*
fun run(all: List<Basket>, bill: Bill?) {
  Basket.open().total() // resolved
  all.forEach { it.total() } // resolved
  bill?.cart()?.let { it.total() } // resolved
  bill?.total()
  find().total() // possible
}
--- app/Legacy.java
package app;
class Legacy {
  int run(shop.Cart cart) { return cart.total(); } // resolved
}",
    );
}

#[test]
fn csharp_follows_namespaces_partial_classes_and_tasks() {
    assert_uses(
        "Cart.Total",
        "
--- Shop/Cart.cs
namespace Shop.Carts;
public partial class Cart { public int Total() => 1; }
public class Bill { public int Total() => 2; }
public static class Bills { public static Cart ToCart(this Bill bill) => new(); }
--- Shop/Cart.More.cs
namespace Shop.Carts {
  public partial class Cart {
    int Twice() => Total() * 2; // resolved
  }
}
--- App/Usings.cs
global using Shop.Carts;
--- App/Main.cs
namespace App;
class Main(Bill bill) {
  Task<List<Cart>> Load() => null;
  async void Run(dynamic thing) {
    var all = await Load();
    all.Select(each => each.Total()); // resolved
    bill.ToCart()?.Total(); // resolved
    bill.Total();
    thing.Total(); // possible
  }
}",
    );
}

#[test]
fn php_follows_namespaces_traits_and_doc_comments() {
    assert_uses(
        "Totals.total",
        r#"
--- src/Cart.php
<?php
namespace Shop;
trait Totals { public function total() {} }
class Cart { use Totals; public static function open(): static { return new static; } }
class Bill { public $total; public function total() {} }
--- app/Till.php
<?php
namespace App;
use Shop\{Cart as Basket, Bill};
class Till {
    /** @var \Shop\Cart[] */
    private $all;
    public function __construct(private Basket $cart) {}
    public function ring(Bill $bill, $thing) {
        $this->cart->total(); // resolved
        Basket::open()->total(); // resolved
        foreach ($this->all as $each) { $each->total(); } // resolved
        $bill->total();
        $thing->total(); // possible
    }
}
--- views/cart.blade.php
<b title="{{ $cart->total() }}"></b> // possible"#,
    );
}

#[test]
fn elsewhere_an_import_or_a_qualifier_resolves_and_the_rest_is_possible() {
    assert_uses(
        "lib/cart.rb#Cart.open",
        "
--- lib/cart.rb
class Cart
  def self.open(name)
  end
end
--- lib/door.rb
class Door
  def self.open(name)
  end
end
--- main.rb
Cart.open(1) # resolved
Door.open(1)
thing.open(1) # possible",
    );
    assert_uses(
        "net/retry.c#next_delay",
        "
--- net/retry.c
int next_delay(int tries) { return tries; }
--- main.c
int main(void) { return next_delay(1); } // resolved",
    );
}

#[test]
fn circles_deep_nesting_and_syntax_errors_end_in_doubt() {
    let chain = "\n  .next()".repeat(400);
    assert_uses(
        "cart.py#Cart.total",
        &format!(
            "
--- cart.py
class Cart:
    def total(self): ...
--- a.py
from b import *
from b import Loop as Loop
class First(Second): ...
class Second(First): ...
Loop().total()  # possible
First().total()  # possible
again = (again.total()  # possible{chain})
--- b.py
from a import *
from a import Loop
--- broken.py
def f(:
    x.total( ]  # possible"
        ),
    );
}

#[test]
fn a_parameter_is_not_the_method_whose_name_it_has() {
    assert_uses(
        "net/router.py#Router.host",
        "
--- net/__init__.py
--- net/router.py
class Router:
    def host(self, host):
        print(host)
--- app.py
from net import router
router.Router().host(1)  # resolved",
    );
}

#[test]
fn a_go_method_with_another_result_does_not_satisfy_an_interface() {
    assert_uses(
        "io.go#Pipe.Flush",
        "
--- io.go
package io
type Pipe struct{}
func (p Pipe) Flush() {}
type Quiet interface { Flush() }
type Failing interface { Flush() error }
func end(quiet Quiet, failing Failing) {
    quiet.Flush() // resolved
    failing.Flush()
}",
    );
}

#[test]
fn rust_follows_variants_iterators_and_lazy_values() {
    assert_uses(
        "Style.width",
        r#"
--- src/lib.rs
pub enum Style { Plain, Boxed(u8) }
impl Style { pub fn width(&self) {} }
pub struct Line;
impl Line { pub fn width(&self) {} }
struct Styles;
impl Iterator for Styles {
    type Item = Style;
    fn next(&mut self) -> Option<Self::Item> { None }
}
static USUAL: once_cell::sync::Lazy<Style> = once_cell::sync::Lazy::new(|| Style::Plain);
fn draw(styles: Styles, pointer: std::ptr::NonNull<Style>) {
    Style::Plain.width(); // resolved
    Style::Boxed(1).width(); // resolved
    for style in styles { style.width(); } // resolved
    USUAL.width(); // resolved
    unsafe { pointer.as_ref().width() }; // resolved
    MADE_BY_A_MACRO.width(); // possible
    matches!(outside(), Ok(style) if style.width()); // possible
    Line.width();
}"#,
    );
}

#[test]
fn a_rust_module_hides_no_function_of_its_name() {
    assert_uses(
        "src/lib.rs:1",
        r#"
--- src/lib.rs
pub fn parse() {}
mod tests {
    use super::*;
    mod parse {
        use super::*;
        fn empty() { parse(); } // resolved
    }
}"#,
    );
}

#[test]
fn a_python_loop_follows_the_iterator_of_a_class() {
    assert_uses(
        "Item.price",
        r#"
--- shop.py
from typing import Iterator
class Item:
    def price(self): ...
class Fee:
    def price(self): ...
class Cart:
    def __iter__(self) -> Iterator[Item]: ...
class Fees:
    def __iter__(self): return self
    def __next__(self) -> Fee: ...
def total(cart: Cart, fees: Fees):
    for item in cart:
        item.price()  # resolved
    for fee in fees:
        fee.price()"#,
    );
}

#[test]
fn a_php_property_does_not_override_a_method_of_its_name() {
    assert_uses(
        "Formatter.format",
        r#"
--- src/Formatter.php
<?php
class Formatter { public function format() {} }
class LineFormatter extends Formatter {
    protected $format;
    public function line() {
        echo $this->format;
        $this->format(); // resolved
    }
}"#,
    );
}
