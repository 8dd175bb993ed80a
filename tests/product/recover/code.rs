//! What the changed code and documents suggest.

use super::{CART, project, recover};

#[test]
fn symbols_are_added_changed_and_removed() {
    let sandbox = project();
    sandbox.replace(CART, "append(item)", "insert(0, item)");
    sandbox.replace(
        CART,
        "def basket_weight(items):\n    grams = sum(items)\n    return grams + 12",
        "LIMIT = 5",
    );
    sandbox.replace("shop/queue.rs", "    waiting", "    // Twelve go by hand.\n    waiting");
    let dossier = recover(&sandbox, &[]);
    dossier.fact("not staged: added `LIMIT`; changed `Basket.add_item`; removed `basket_weight`.");
    dossier.fact("shop/queue.rs is modified, not staged: only comments and white space differ.");
    dossier
        .inference("`basket_weight` was removed from shop/cart.py, but is still used at shop/post.py:1,5.");
    dossier.inference("still mentioned at README.md:5.").step(1, "shop/post.py:1");
}

#[test]
fn a_rename_that_stopped_half_way() {
    let sandbox = project();
    sandbox.replace(CART, "basket_weight", "gross_weight");
    sandbox.replace("shop/post.py", "import basket_weight", "import gross_weight  # was basket_weight");
    sandbox.write("CHANGELOG.md", "Renamed `basket_weight`.\n");
    let dossier = recover(&sandbox, &[]);
    dossier
        .inference("looks renamed to `gross_weight` in shop/cart.py, but is still used at shop/post.py:5.");
    dossier
        .inference("but is still mentioned at README.md:5.")
        .step(1, "`basket_weight` (now `gross_weight`)");
}

#[test]
fn a_function_that_only_moved_is_not_missed() {
    let sandbox = project();
    let function = "def basket_weight(items):\n    grams = sum(items)\n    return grams + 12\n";
    sandbox.replace(CART, function, "");
    sandbox.write("shop/scales.py", function);
    sandbox.replace("shop/post.py", ".cart", ".scales");
    let dossier = recover(&sandbox, &[]);
    dossier.nothing_from("removed_name").nothing_from("undeclared").nothing_from("missing_module");
    dossier.inference("`basket_weight` seems to have moved from shop/cart.py to shop/scales.py.");
}

#[test]
fn a_removed_name_that_lives_on_as_a_local_is_not_missed() {
    let sandbox = project();
    sandbox.write(
        "shop/queue.rs",
        "pub fn send_all(waiting: u32) -> u32 {\n    let flush_letters = waiting;\n    flush_letters\n}\n",
    );
    recover(&sandbox, &[]).fact("removed `flush_letters`").nothing_from("removed_name");
}

#[test]
fn a_new_parameter_breaks_a_caller_unless_it_has_a_default() {
    let sandbox = project();
    sandbox.replace(CART, "weight(items)", "weight(items, box)");
    recover(&sandbox, &[]).inference("still called the old way at shop/post.py:5").step(1, "`basket_weight`");
    sandbox.replace(CART, "box", "box=None");
    recover(&sandbox, &[]).nothing_from("callers");
}

#[test]
fn a_call_to_something_not_yet_written() {
    let sandbox = project();
    sandbox.replace(CART, "self.items.append(item)", "self.check_stock(os.path.split_drive(item))");
    let dossier = recover(&sandbox, &[]);
    dossier.step(1, "Write what the new code relies on: `check_stock` (shop/cart.py:8).");
    sandbox.write(CART, sandbox.read(CART) + "\n    def check_stock(self, item):\n        return item\n");
    recover(&sandbox, &[]).nothing_from("undeclared").nothing_from("unused");
}

#[test]
fn new_stubs_and_notes_look_unfinished() {
    let sandbox = project();
    sandbox.write("shop/old.ts", "// TODO: an old note\nexport const LABEL = 1;\n");
    sandbox.commit("Leave a note");
    sandbox.write("shop/old.ts", "// TODO: an old note\nexport const LABEL = 'TODO list';\n");
    recover(&sandbox, &[]).nothing_from("unfinished");
    sandbox.write("tests/test_open.py", "def test_opens():\n    with open('a'):\n        pass\n");
    recover(&sandbox, &[]).nothing_from("unfinished");
    sandbox.replace("shop/queue.rs", "waiting + 12", "// FIXME: count parcels too\n    todo!()");
    sandbox.write("shop/gift.py", "def wrap_gift(item):\n    \"\"\"Wraps it.\"\"\"\n    pass\n");
    let dossier = recover(&sandbox, &[]);
    dossier.inference("`flush_letters` (shop/queue.rs:2) looks unfinished: it has the note \"FIXME: count parcels too\" and a stub body");
    dossier.inference("`wrap_gift` (shop/gift.py:3) looks unfinished: it has an empty body");
    dossier
        .inference("`wrap_gift` (shop/gift.py:1) is new, and no code or test uses it yet")
        .step(1, "Finish");
}

#[test]
fn a_half_typed_file_no_longer_parses() {
    let sandbox = project();
    sandbox.replace(CART, "sum(items)", "sum(items +");
    let dossier = recover(&sandbox, &[]);
    dossier
        .fact("shop/cart.py no longer parses")
        .nothing_from("removed_name")
        .step(1, "Check the syntax at shop/cart.py:");
    sandbox.commit("Save it as it is");
    sandbox.replace(CART, "12", "15");
    recover(&sandbox, &[]).nothing_from("syntax");
}

#[test]
fn a_source_changed_and_its_test_did_not() {
    let sandbox = project();
    sandbox.replace(CART, "12", "15");
    let dossier = recover(&sandbox, &[]);
    dossier.inference("shop/cart.py changed and its tests did not: tests/test_cart.py");
    dossier.step(1, "Run the tests: `pytest`. Nearest to the work: tests/test_cart.py.");
    sandbox.replace("tests/test_cart.py", "== 0", "< 1");
    recover(&sandbox, &[]).nothing_from("untested");
}

#[test]
fn files_that_share_a_new_name_are_one_task() {
    let sandbox = project();
    sandbox.write("shop/gift.py", "def gift_fee():\n    return 3\n");
    sandbox.replace("shop/post.py", "* 2", "* 2 + gift_fee()");
    sandbox.replace("shop/queue.rs", "waiting + 12", "dbg!(waiting)");
    let dossier = recover(&sandbox, &[]);
    dossier.inference("One task around `gift_fee` seems to span shop/gift.py and shop/post.py.");
    dossier.inference("shop/queue.rs may have been left in mid-debugging: it adds `dbg!` at line 2");
}

#[test]
fn documents_that_disagree_are_not_judged() {
    let sandbox = project();
    sandbox.write("docs/deploy.md", "# Deploy\n\nThe server listens on port 3000.\n");
    sandbox.write("PLAN.md", "- [x] Weigh the basket\n- [ ] Add gift wrap\n- [ ] Print labels\n");
    let dossier = recover(&sandbox, &[]);
    dossier.unknown("README.md:3 says \"The server listens on port 8080.\", but docs/deploy.md:3 says");
    dossier.inference("2 of its 3 items are open").step(1, "PLAN.md:2: \"Add gift wrap\"");
}

#[test]
fn a_dependency_changed_without_its_lock_file() {
    let sandbox = project();
    sandbox.write("uv.lock", "version = 1\n");
    sandbox.commit("Lock");
    sandbox.replace("pyproject.toml", "[]", "[\"scales\"]");
    recover(&sandbox, &[]).inference("pyproject.toml changed and uv.lock did not").step(1, "uv.lock");
}

#[test]
fn a_replacement_that_has_reached_some_functions() {
    let sandbox = project();
    let rates = |done: usize| {
        let call = |zone| if zone < done { "grams(items)" } else { "cart.basket_weight(items)" };
        let rate = |zone| format!("def rate_{zone}(items):\n    return {}\n", call(zone));
        sandbox.write("shop/rates.py", (0..4).map(rate).collect::<String>());
    };
    rates(0);
    sandbox.commit("Add rates");
    rates(2);
    recover(&sandbox, &[]).nothing_from("sweep");
    rates(3);
    recover(&sandbox, &[])
        .inference("it has left 3 functions, and is still on 2 lines")
        .step(1, "Go on replacing `basket_weight`: shop/post.py:5 and shop/rates.py:8.");
}

#[test]
fn a_test_that_names_a_changed_function_is_near_the_work() {
    let sandbox = project();
    sandbox.write("tests/mail.rs", "#[test]\nfn sends() {\n    assert_eq!(flush_letters(1), 13);\n}\n");
    sandbox.commit("Test the mail");
    sandbox.replace("shop/queue.rs", "12", "15");
    recover(&sandbox, &[]).step(1, "Nearest to the work: tests/mail.rs.");
}

#[test]
fn a_quoted_name_a_keyword_and_an_alias_are_not_uses_of_what_was_removed() {
    let sandbox = project();
    sandbox
        .write("shop/post.py", "def postage(items):\n    return quote(\"basket_weight\", basket_weight=1)\n");
    sandbox.write("shop/mail.rs", "pub use post::send as flush_letters;\n");
    sandbox.write("shop/main.rs", "fn main() {\n    mail::flush_letters(1);\n}\n");
    sandbox.write("README.md", "# Shop\n");
    sandbox.commit("Ask for quotes");
    sandbox.replace(CART, "basket_weight", "gross_weight");
    sandbox.write("shop/queue.rs", "");
    recover(&sandbox, &[]).fact("removed `flush_letters`").nothing_from("removed_name");
    sandbox.replace("shop/post.py", "\"basket_weight\"", "f\"{basket_weight(items)} g\"");
    recover(&sandbox, &[]).inference("is still used at shop/post.py:2");
}

#[test]
fn a_stub_that_a_subclass_fills_is_finished() {
    let sandbox = project();
    let base = "class Carrier:\n    def quote(self):\n        raise NotImplementedError\n";
    sandbox.write("shop/carrier.py", base);
    recover(&sandbox, &[]).inference("`Carrier.quote` (shop/carrier.py:3) looks unfinished");
    sandbox.write("shop/van.py", "class Van(Carrier):\n    def quote(self):\n        return 4\n");
    recover(&sandbox, &[]).nothing_from("unfinished");
}

#[test]
fn finished_work_that_only_looks_broken_raises_no_alarm() {
    let sandbox = project();
    let reader = "pub fn read(input: io::Stdin) -> io::Result<()> { Ok(()) }\n";
    sandbox.write("shop/read.rs", format!("use std::fs;\nuse std::io;\n{reader}"));
    sandbox.write("shop/maybe.rs", "pub struct Maybe;\nimpl Maybe {\n    fn is_some(&self) {}\n}\n");
    sandbox.write("shop/find.rs", "fn found(it: Option<u8>) -> bool { it.is_some() }\npub struct Write;\n");
    sandbox.commit("Add more");
    sandbox.write(
        "shop/read.rs",
        format!("use std::{{\n    fs::File,\n    io::{{self, Write}},\n}};\n{reader}"),
    );
    sandbox.write("shop/maybe.rs", "pub struct Maybe;\n");
    sandbox.write("tsconfig.json", "{\"strict\": true,}\n");
    let dossier = recover(&sandbox, &[]);
    dossier
        .nothing_from("removed_name")
        .nothing_from("dropped_import")
        .nothing_from("idle_import")
        .nothing_from("syntax");
}

#[test]
fn indentation_is_code_in_python() {
    let sandbox = project();
    sandbox.write("shop/tidy.py", "if DIRTY:\n    wash()\n    burn()\n");
    sandbox.commit("Tidy");
    sandbox.replace("shop/tidy.py", "    burn", "burn");
    assert!(!recover(&sandbox, &[]).step(1, "Run the tests").0.to_string().contains("only comments"));
}
