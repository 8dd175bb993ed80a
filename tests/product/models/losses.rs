//! A store that is damaged, full or out of reach costs no more than the user agreed to.

use std::fs;
use std::path::PathBuf;

use super::{assert_holds, with_files};
use crate::support::Sandbox;
use crate::support::model::{Model, Reply};

const BLOCK: usize = 4096;

fn answers_file(sandbox: &Sandbox) -> PathBuf {
    sandbox.home().join(".cache/warlock/answers/answers.sqlite")
}

fn block_the_cache(sandbox: &mut Sandbox) {
    sandbox.new_machine();
    sandbox.block_caches();
}

#[test]
fn a_damaged_block_costs_only_the_answers_that_were_in_it() {
    const FILES: usize = 150;
    let (sandbox, model) = (with_files(FILES), Model::honest());
    sandbox.warlock(&model.args(&["pact"])).succeeds();
    sandbox.warlock(&["unpact", "."]).succeeds();
    let mut bytes = fs::read(answers_file(&sandbox)).unwrap();
    let is_leaf_of_lines = |block: &&mut [u8]| block[0] == 0x0d && block.windows(5).any(|it| it == b"case_");
    bytes.chunks_mut(BLOCK).find(is_leaf_of_lines).unwrap().fill(0);
    fs::write(answers_file(&sandbox), bytes).unwrap();

    model.forget();
    let run = sandbox.warlock(&model.args(&["pact"])).succeeds();
    assert_holds(&run.err, "the saved answers were damaged: rescued");
    assert_eq!(model.file_passes().len(), 0, "each line is also among the replies");
    let kept = sandbox.contents(answers_file(&sandbox).parent().unwrap());
    assert!(kept.keys().any(|path| path.to_string_lossy().contains("damaged-")), "{:?}", kept.keys());
}

#[test]
fn a_run_pays_for_no_more_files_than_its_plan_counted() {
    let (sandbox, model) = (with_files(6), Model::honest());
    sandbox.warlock(&model.args(&["pact"])).succeeds();
    sandbox.warlock(&["unpact", "."]).succeeds();
    sandbox.write("case_0.py", "def handle_another_case(): pass\n");
    let root = sandbox.repo.clone();
    let editing = Model::new(move |_| {
        for number in 1..6 {
            fs::write(root.join(format!("case_{number}.py")), "def edited_case(): pass\n").unwrap();
        }
        Reply::honest()
    });
    let run = sandbox.warlock(&editing.args(&["pact", "--jobs", "1"])).exits(4);
    assert_holds(&run.err, "stopped at the 1 file that the plan had to pay for");
    assert_eq!(editing.file_passes().len(), 1);
}

#[test]
fn without_a_store_the_pages_keep_the_answers() {
    let (mut sandbox, model) = (with_files(3), Model::honest());
    block_the_cache(&mut sandbox);
    let run = sandbox.warlock(&model.args(&["pact"])).succeeds();
    assert_holds(&run.err, "cannot keep a model's answers");
    super::assert_model_wrote_the_page(&sandbox);
}

#[test]
fn without_a_store_the_first_failure_ends_the_spending() {
    let mut sandbox = with_files(20);
    let model = Model::new(|asked| if asked.number == 2 { Reply::error(400, "no") } else { Reply::honest() });
    block_the_cache(&mut sandbox);
    sandbox.warlock(&model.args(&["pact", "--jobs", "1"])).exits(4);
    assert!(model.asked().len() < 6, "{}", model.asked().len());
}

#[cfg(unix)]
#[test]
fn on_a_full_disk_nothing_is_bought() {
    let (sandbox, model) = (with_files(3), Model::honest());
    let no_room = ["-c", "trap '' XFSZ; ulimit -f 0; exec \"$@\"", "sh", Sandbox::BINARY];
    let output = sandbox.command("sh", &[&no_room[..], &model.args(&["pact"])].concat()).output().unwrap();
    let run = crate::support::Run::from(output).exits(4);
    assert_holds(&run.err, "warlock: cannot keep a model's answers");
    assert_eq!(model.asked().len(), 0);
}

#[test]
fn paid_lines_that_cannot_be_saved_stay_on_their_pages() {
    let (mut sandbox, model) = (Sandbox::with_sample(), Model::honest());
    sandbox.warlock(&model.args(&["pact"])).succeeds();
    let paid = sandbox.all_pages();
    block_the_cache(&mut sandbox);
    assert_holds(&sandbox.warlock(&["unpact", "."]).exits(4).err, "no page was removed");
    sandbox.replace("shop/mail/queue.rs", "12", "13");
    sandbox.warlock(&["pact"]).exits(4);
    assert_eq!(sandbox.all_pages(), paid);
}

#[test]
fn typed_text_is_saved_before_its_page_is_replaced_or_removed() {
    let sandbox = Sandbox::with_sample();
    for (command, note) in
        [(&["pact"][..], "Deploy after the freeze."), (&["unpact", "."], "Ask before renaming.")]
    {
        sandbox.pact();
        let typed = format!("{}\n{note}\n", sandbox.read("site/WARLOCK.md"));
        sandbox.write("site/WARLOCK.md", &typed);
        assert_holds(
            &sandbox.warlock(&["pact", "--dry-run"]).succeeds().out,
            "in site/WARLOCK.md; a copy is saved",
        );
        let warning = sandbox.warlock(command).succeeds().err;
        let (_, copy) = warning.trim_end().split_once("saved as ~/").unwrap();
        assert_eq!(sandbox.read(sandbox.home().join(copy)), typed);
    }
}

#[test]
fn typed_text_that_cannot_be_saved_stays() {
    let sandbox = Sandbox::with_sample();
    sandbox.pact();
    let typed = sandbox.read("site/WARLOCK.md") + "\nDeploy after the freeze.\n";
    sandbox.write("site/WARLOCK.md", &typed);
    sandbox.write(sandbox.home().join(".local"), "not a folder");
    assert_holds(&sandbox.warlock(&["pact"]).exits(4).err, "holds typed text, which cannot be saved");
    assert_eq!(sandbox.read("site/WARLOCK.md"), typed);
}

#[test]
fn a_key_goes_to_another_address_only_with_a_word() {
    let (mut sandbox, model) = (with_files(1), Model::honest());
    sandbox.set_env("OPENAI_API_KEY", "made-up");
    let route = format!("OPENAI_API_KEY goes to {}/v1", model.url);
    let borrowed = format!("{route}, which is not its provider's address");
    assert_holds(&sandbox.warlock(&model.args(&["pact", "--dry-run"])).succeeds().out, &borrowed);
    assert_holds(&sandbox.warlock(&model.args(&["doctor"])).out, &borrowed);
    assert_holds(&sandbox.warlock(&model.args(&["pact"])).succeeds().err, &format!("warning: {borrowed}"));
    assert_eq!(model.asked()[0].headers["authorization"], "Bearer made-up");

    let meant =
        sandbox.warlock(&model.args(&["pact", "--force", "--key-variable", "OPENAI_API_KEY"])).succeeds();
    assert_holds(&meant.err, &route);
    assert!(!meant.err.contains("not its provider's"), "{}", meant.err);
}
