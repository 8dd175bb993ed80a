//! Imports that the work added, dropped or left leading nowhere.

use super::{CART, project, recover};

#[test]
fn a_new_import_of_a_file_that_does_not_exist() {
    let sandbox = project();
    sandbox.write("shop/lib.rs", "mod queue;\npub mod franking;\n");
    sandbox.write("shop/web.ts", "import * as all from 'left-pad';\nimport page from './views/home.js';\n");
    recover(&sandbox, &[])
        .step(1, "or mend its import: `franking` (shop/lib.rs:2) and `home` (shop/web.ts:2).");
}

#[test]
fn a_namesake_elsewhere_does_not_stand_for_a_missing_module() {
    let sandbox = project();
    sandbox.write("other/helpers.py", "x = 1\n");
    sandbox.write("other/view.ts", "export const x = 1;\n");
    sandbox.commit("Add helpers");
    sandbox.write("shop/new.py", "from .helpers import x\nfrom ..other.helpers import x as y\n");
    sandbox.write("shop/web.ts", "import { x } from '../other/view';\n");
    recover(&sandbox, &[]).step(1, "or mend its import: `helpers` (shop/new.py:1).");
}

#[test]
fn a_renamed_file_is_still_imported_by_its_old_name() {
    let sandbox = project();
    sandbox.git(&["mv", CART, "shop/basket.py"]);
    recover(&sandbox, &[]).inference("but is still imported at shop/post.py:1").step(1, "shop/post.py:1");
}

#[test]
fn an_import_was_removed_before_its_last_use() {
    let sandbox = project();
    sandbox.replace("shop/post.py", "from .cart import basket_weight\n", "");
    recover(&sandbox, &[])
        .inference("`basket_weight` is no longer imported, but is still used at shop/post.py:4.")
        .step(1, "Import or replace `basket_weight`");
    sandbox.replace("shop/post.py", "basket_weight(items)", "cart.basket_weight(items, \"basket_weight\")");
    recover(&sandbox, &[]).nothing_from("dropped_import");
}

#[test]
fn a_new_import_shows_what_was_to_come_next() {
    let sandbox = project();
    sandbox.write("shop/stamp.rs", "pub struct Stamp;\npub trait Franked {}\n");
    sandbox.commit("Add stamps");
    let imports =
        "use std::io::Write;\nuse crate::stamp::{\n    Franked,\n    Stamp,\n};\npub use crate::stamp;\n";
    sandbox.write("shop/queue.rs", imports.to_owned() + &sandbox.read("shop/queue.rs"));
    recover(&sandbox, &[]).step(1, "was to use the new import of `Stamp` (shop/queue.rs:4).");
    sandbox.replace("shop/queue.rs", "waiting: u32", "waiting: u32, _: Stamp");
    recover(&sandbox, &[]).nothing_from("idle_import");
}

#[test]
fn a_deleted_file_is_missed_however_it_is_imported() {
    let config = ("tsconfig.json", r#"{"compilerOptions": {"paths": {"@ui/*": ["web/*"]}}}"#);
    let cases = [
        ("shop/till.py", "shop/a.py", "from . import till\n"),
        ("shop/till.py", "tests/a.py", "import shop.till\n"),
        ("web/till.ts", "app/a.ts", "import '@ui/till';\n"),
        ("web/till/index.js", "web/a.js", "const {\n  a,\n} = 1, b = require('./till');\n"),
        ("web/till.ts", "web/A.vue", "<script>\nimport till from './till'\n</script>\n"),
        ("src/till.rs", "src/lib.rs", "mod till;\n"),
        ("till/ring.go", "main.go", "package main\nimport \"example.test/shop/till\"\n"),
        ("c/till.h", "c/a.c", "#include \"till.h\"\n"),
        ("lib/shop/till.rb", "lib/shop.rb", "require 'shop/till'\n"),
        ("lua/shop/till.lua", "lua/shop/a.lua", "local till = require('shop.till')\n"),
    ];
    for (gone, importer, text) in cases {
        let sandbox = project();
        let namesake = format!("elsewhere/deep/{}", gone.rsplit('/').next().unwrap());
        for (path, text) in
            [config, ("go.mod", "module example.test/shop\n"), (gone, "\n"), (&namesake, "\n")]
        {
            sandbox.write(path, text);
        }
        sandbox.write(importer, text);
        sandbox.commit("Add a till");
        sandbox.git(&["rm", "-q", gone]);
        let line = text.lines().position(|line| line.contains("till")).unwrap() + 1;
        recover(&sandbox, &[])
            .inference(&format!("{gone} was deleted, but is still imported at {importer}:{line}."));
    }
}

#[test]
fn an_import_that_still_leads_somewhere_raises_no_alarm() {
    let sandbox = project();
    sandbox.write("shop/json.py", "x = 1\n");
    sandbox.write("tools/dump.py", "import json\n");
    sandbox.write("web/till.js", "export const x = 1;\n");
    sandbox.write("web/a.ts", "import { x } from './till';\n");
    sandbox.write("redis/redis.conf", "port 1\n");
    sandbox.commit("Add more");
    sandbox.git(&["rm", "-q", "shop/json.py", "web/till.js"]);
    sandbox.write("web/till/index.ts", "export const x = 1;\n");
    sandbox.write(".gitignore", "dist/\n_version.py\n");
    sandbox.write("web/c.ts", "import { built_in_dist } from '../dist/index.js';\n");
    sandbox.write("shop/about.py", "from ._version import *\n");
    sandbox.write("web/prices.json", "{}\n");
    sandbox.write("web/logo.svg", "<svg/>\n");
    sandbox.write("web/b.ts", "import './prices';\nimport './logo.svg?raw';\nimport '../../sibling/x';\n");
    sandbox
        .write("shop/cache.py", "import redis.client\nfrom redis import strict_pool\nstrict_pool(redis)\n");
    recover(&sandbox, &[])
        .nothing_from("moved_module")
        .nothing_from("missing_module")
        .nothing_from("undeclared");
}

#[test]
fn a_moved_file_loses_its_relative_imports() {
    let sandbox = project();
    sandbox.write("shop/mail/__init__.py", "");
    sandbox.git(&["mv", "shop/post.py", "shop/mail/post.py"]);
    recover(&sandbox, &[])
        .inference("shop/mail/post.py:1 imports the module `cart`, but nothing is at shop/mail/cart.");
}

#[test]
fn a_name_that_is_imported_before_it_is_written() {
    let sandbox = project();
    sandbox.write("shop/__init__.py", "");
    sandbox
        .write("shop/bill.py", "from shop.cart import (\n    basket_price,\n    Basket as big_basket,\n)\n");
    recover(&sandbox, &[]).step(1, "Write what the new code relies on: `basket_price` (shop/bill.py:2).");
}
