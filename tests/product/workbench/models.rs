//! Choosing, trying and watching a model without leaving the workbench.

use super::{accept_plan, pacted};
use crate::support::Sandbox;
use crate::support::model::{Model, Reply};
use crate::support::terminal::{ENTER, ESC, TAB, Terminal};

fn config_of(sandbox: &Sandbox) -> String {
    sandbox.read(sandbox.home().join(".config/warlock/config.toml"))
}

#[test]
fn a_key_in_the_environment_is_offered_tested_and_saved_beside_the_rest_of_the_config() {
    let (mut sandbox, model) = (Sandbox::with_sample(), Model::honest());
    let own = "\u{FEFF}# Mine.\r\n[workbench]\r\ntheme = 'light'  # for daytime\r\n";
    sandbox.write_config(own);
    sandbox.set_env("OPENAI_API_KEY", "plum-orchard-key");
    sandbox.set_env("OPENAI_BASE_URL", &model.url);
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press("p").sees_all(&["◉ built-in", "○ set up a model with OPENAI_API_KEY"]);
    terminal.press(TAB).sees_all(&["Code would go to", &model.url]);
    let listed = terminal.press(ENTER).sees_all(&["gpt-5-nano", "$0.05 in, $0.4 out", "stand-in"]);
    assert!(!listed.contains("embed") && model.asked().is_empty());

    terminal.press(ENTER).sees_all(&[
        "gpt-5-nano answered",
        "for repo: ",
        "in up to 9 calls",
        "the default describer",
    ]);
    assert_eq!(config_of(&sandbox), own);
    terminal.press(ENTER).sees_all(&["Pact plan", "◉ openai: openai gpt-5-nano", "Estimated cost"]);
    let saved = config_of(&sandbox);
    assert!(
        saved.starts_with(own) && saved.contains("profile = \"openai\"\r\n") && !saved.contains("plum"),
        "{saved}"
    );
    assert_eq!(model.asked().len(), 1);

    terminal.press(ENTER).sees_all(&["✓ Pacted", "Lines, the latest first"]);
    let plan = sandbox.warlock(&["pact", "--dry-run", "--json"]).succeeds().json();
    assert_eq!(plan["describer"], "openai gpt-5-nano");
}

#[test]
fn another_server_gets_no_borrowed_key_and_leaves_the_default_describer() {
    let (mut sandbox, model) = (Sandbox::with_sample(), Model::honest());
    let own = "[model]\nprovider = 'builtin'\n\n[model.profiles.server]\nprovider = 'claude'\n";
    sandbox.write_config(own);
    sandbox.set_env("OPENAI_API_KEY", "plum-orchard-key");
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press("p").sees("Pact plan");
    terminal.press("k").press(ENTER).sees("Another server");
    terminal.press("nowhere").press(ENTER).sees("the address must be");
    terminal.press("\x15").paste(&model.url).press(ENTER).sees("gpt-5-nano");
    terminal.press("my-own").press(ENTER).sees("my-own answered");
    terminal.press(ENTER).sees("◉ server-2: openai my-own");
    assert!(!model.asked()[0].headers.contains_key("authorization"));
    assert!(config_of(&sandbox).starts_with(own) && !config_of(&sandbox).contains("profile ="));
}

#[test]
fn a_model_that_fails_its_test_call_is_not_saved() {
    let (mut sandbox, model) = (Sandbox::with_sample(), Model::new(|_| Reply::error(401, "who are you")));
    sandbox.set_env("OPENAI_API_KEY", "plum-orchard-key");
    sandbox.set_env("OPENAI_BASE_URL", &model.url);
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.press("p").press(TAB).press(ENTER).sees("gpt-5-nano");
    terminal.press(ENTER).sees("who are you");
    terminal.press(ENTER).press(ESC).sees("Choose a model");
    terminal.press(ESC).sees("Pact plan");
    assert!(!sandbox.home().join(".config/warlock/config.toml").exists());
}

#[test]
fn a_sample_shows_old_and_new_lines_writes_nothing_and_is_not_paid_for_twice() {
    let (sandbox, model) = (pacted(), Model::new(|_| Reply::sentence("Weighs a job for the shop site.")));
    (0..3).for_each(|number| {
        sandbox.write(format!("shop/job_{number}.py"), format!("def job_{number}(): pass\n"))
    });
    sandbox.write_config(&model.config("openai"));
    let (pages, mut terminal) = (sandbox.all_pages(), Terminal::workbench(&sandbox));
    terminal.press("p").sees("try 5");
    let screen = terminal.press("t").sees("5 calls");
    assert!(screen.lines().any(|row| row.contains("Struct.") && row.contains("│ Weighs a job")), "{screen}");
    assert_eq!(sandbox.all_pages(), pages);
    terminal.press(ESC).sees("up to 7,");
    terminal.press(ENTER).sees("✓ Pacted");
    assert_eq!(model.file_passes().len(), 7);
}

#[test]
fn after_a_model_pact_of_one_directory_the_root_offers_to_mend_only_what_is_stale() {
    let (sandbox, model) = (pacted(), Model::honest());
    sandbox.write_config(&model.config("openai"));
    sandbox.warlock(&["pact", "site", "--yes"]).succeeds();
    model.forget();
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.sees("1 stale");
    terminal.press("p").sees_all(&["only what is stale  (s: all)", "Files to describe     0", "up to 1,"]);
    terminal.press("s").sees_all(&["every built-in line", "Files to describe     3"]);
    terminal.press("s").sees("Files to describe     0");
    terminal.press(ENTER).sees_all(&["✓ Pacted", "5 fresh"]);
    assert_eq!(model.asked().len(), 1);
}

#[test]
fn the_run_pane_says_why_it_waits() {
    let busy = |_: &_| Reply::Http(429, vec![("retry-after", "200".to_owned())], "slow down".to_owned());
    let (sandbox, model) = (Sandbox::with_sample(), Model::new(busy));
    sandbox.write_config(&model.config("openai"));
    let mut terminal = Terminal::workbench(&sandbox);
    accept_plan(terminal.press("p"));
    terminal.sees_all(&["throttled  for 3 min", "429"]);
    terminal.press(ESC).sees("Cancelled");
}

#[test]
fn the_config_and_themes_are_read_again_when_they_change() {
    let (mut sandbox, model) = (Sandbox::with_sample(), Model::honest());
    sandbox.set_env("COLORTERM", "truecolor");
    let theme = sandbox.home().join(".config/warlock/themes/mine.toml");
    let mut terminal = Terminal::workbench(&sandbox);
    terminal.sees("5 unpacted");
    for shade in [0x11, 0x22] {
        sandbox.write(&theme, format!("extends = 'dark'\nunpacted = '#{shade:x}0000'\n"));
        sandbox.write_config(&format!("[workbench]\ntheme = 'mine'\n{}", model.config("openai")));
        let is_shaded = |screen: &vt100::Screen| {
            (0..30).any(|column| {
                screen.cell(3, column).is_some_and(|cell| cell.fgcolor() == vt100::Color::Rgb(shade, 0, 0))
            })
        };
        terminal.wait("the new colour", is_shaded);
    }
    terminal.sees("openai stand-in");
    sandbox.write_config("[workbench\n");
    terminal.sees("config.toml:1");
    terminal.press("p").sees("◉ openai stand-in");
}
