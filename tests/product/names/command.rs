//! The command that `impact` gives for the tests that it names.

use super::{impact, project};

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
//go:build (slow || linux) && !short
package cart
func TestTotal() { Total() }
func ExampleTotal() { Total() }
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
        ("Total", "cd api && go test ./cart -tags slow -run '^(ExampleTotal|TestTotal)$'"),
        ("price", "cd web && pnpm test 'my cart.test.ts'"),
        ("rate", "cd core && cargo test -- tax"),
        ("Fee", "cd jvm && mvn test '-Dtest=FeeTest' '-Dsurefire.failIfNoSpecifiedTests=false'"),
    ] {
        let given = impact(&sandbox, &[target])["command"].as_str().map(shell_words::split);
        assert_eq!(given.unwrap().unwrap(), ["sh", "-c", command]);
    }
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
