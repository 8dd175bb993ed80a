//! Sets up a model from the plan: where it is, which one, a test call, and saving the choice.

use ratatui::layout::Rect;

use crate::base::config::Config;
use crate::base::runtime::Runtime;
use crate::base::{Cancel, Error, Result, folders, text};
use crate::map::pact::{Options, Plan, Summary};
use crate::model::{BadAddress, Client, DescriberChoice, ListedModel, Offer, Pass, Settings};
use crate::views::workbench::app;
use crate::views::workbench::context::Context;
use crate::views::workbench::effect::{Lane, Remote, Reply, Tools};
use crate::views::workbench::keymap::Action;
use crate::views::workbench::theme::Tone;
use crate::views::workbench::widgets::{
    Canvas, Field, Line, List, draw_box, take_bottom, take_left, take_top,
};

const WIDTH: usize = 74;
const LABEL: usize = 18;
const MODELS_SHOWN: usize = 8;
/// Each field of the form for another server, and what it shows while empty.
const FORM: [(&str, &str); 2] =
    [("Address", "http://127.0.0.1:8080/v1"), ("Key's variable", "none, or a name such as GATEWAY_KEY")];

pub enum SetupMsg {
    Listed(Reply<Offer, Vec<ListedModel>>),
    Tested(Box<Reply<Offer, Tested>>),
}

/// What a test call showed, and what the model would cost.
pub struct Tested {
    answer: String,
    plan: Result<Summary>,
    config_path: String,
    becomes_default: bool,
}

/// The describers after a save, and the name of the profile that it added.
pub type Saved = (Vec<DescriberChoice>, String);

pub enum SetupOutcome {
    Stay,
    Leave,
}

enum Step {
    Server { fields: [Field; 2], at: usize, fault: Option<String> },
    Model { offer: Offer, filter: Field, list: List },
    Test { offer: Offer, saving: Saving },
}

enum Saving {
    NotAsked,
    Underway,
    Failed(Error),
}

pub struct Setup {
    step: Step,
    /// Those that Esc goes back to.
    earlier: Vec<Step>,
    /// The pact whose cost is shown.
    options: Options,
    models: Remote<Offer, Vec<ListedModel>>,
    test: Remote<Offer, Tested>,
    cancel: Cancel,
}

impl Drop for Setup {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

fn deliver(message: SetupMsg) -> app::Msg {
    app::Msg::Pacting(super::PactingMsg::Setup(message))
}

impl Step {
    fn first_for(offer: Offer) -> Self {
        if offer.has_models() {
            Self::Model { offer, filter: Field::default(), list: List::default() }
        } else {
            Self::Test { offer, saving: Saving::NotAsked }
        }
    }
}

impl Setup {
    /// With no offer, it asks for a server.
    pub fn new(offer: Option<Offer>, options: Options, context: &Context) -> Self {
        let form = || Step::Server { fields: Default::default(), at: 0, fault: None };
        Self {
            step: offer.map_or_else(form, Step::first_for),
            earlier: Vec::new(),
            options,
            models: Remote::new(Lane::Setup),
            test: Remote::new(Lane::Setup),
            cancel: context.closing.child_token(),
        }
    }

    pub fn field(&mut self) -> Option<&mut Field> {
        match &mut self.step {
            Step::Server { fields, at, .. } => Some(&mut fields[*at]),
            Step::Model { filter, .. } => Some(filter),
            Step::Test { .. } => None,
        }
    }

    pub fn sync(&mut self, context: &mut Context) {
        let cancel = self.cancel.clone();
        match &self.step {
            Step::Server { .. } => {}
            Step::Model { offer, .. } => {
                let work = move |offer: &Offer, tools: &Tools, _: &Cancel| {
                    let client = client(&offer.settings(&Config::load()?)?, tools)?;
                    Ok(Runtime::new()?.block_on_unless(&cancel, client.list_models())??)
                };
                self.models.want(offer.clone(), context, |reply| deliver(SetupMsg::Listed(reply)), work);
            }
            Step::Test { offer, .. } => {
                let options = self.options.clone();
                let work =
                    move |offer: &Offer, tools: &Tools, _: &Cancel| test(offer, options, tools, &cancel);
                self.test.want(
                    offer.clone(),
                    context,
                    |reply| deliver(SetupMsg::Tested(Box::new(reply))),
                    work,
                );
            }
        }
    }

    pub fn receive(&mut self, message: SetupMsg) {
        match message {
            SetupMsg::Listed(reply) => self.models.receive(reply),
            SetupMsg::Tested(reply) => self.test.receive(*reply),
        };
    }

    pub fn fail_to_save(&mut self, cause: Error) {
        if let Step::Test { saving, .. } = &mut self.step {
            *saving = Saving::Failed(cause);
        }
    }

    pub fn act(&mut self, action: Action, context: &mut Context) -> SetupOutcome {
        if matches!(action, Action::Back | Action::No | Action::Quit) {
            let Some(earlier) = self.earlier.pop() else { return SetupOutcome::Leave };
            self.start_afresh(context);
            self.step = earlier;
            return SetupOutcome::Stay;
        }
        let next = match &mut self.step {
            Step::Server { fields, at, fault } => fill_in(fields, at, fault, action),
            Step::Model { offer, filter, list } => {
                let names = choices(listed(&self.models, offer), &filter.text());
                list.step(action, names.len());
                let picked = names.into_iter().nth(list.at).filter(|_| action == Action::Open);
                picked.map(|ListedModel { name, .. }| {
                    let mut offer = offer.clone();
                    offer.model = Some(name);
                    Step::Test { offer, saving: Saving::NotAsked }
                })
            }
            Step::Test { offer, saving } => {
                let outcome = self.test.outcome().filter(|_| self.test.key() == Some(offer));
                match (action, outcome) {
                    (Action::Open | Action::Yes, Some(Ok(_))) if !matches!(saving, Saving::Underway) => {
                        *saving = Saving::Underway;
                        save(offer.clone(), context);
                    }
                    (Action::Retry, Some(Err(_))) => self.test.forget(),
                    _ => {}
                }
                None
            }
        };
        if let Some(next) = next {
            self.start_afresh(context);
            self.earlier.push(std::mem::replace(&mut self.step, next));
        }
        SetupOutcome::Stay
    }

    /// A request that hangs must not hold up the next step.
    fn start_afresh(&mut self, context: &Context) {
        std::mem::replace(&mut self.cancel, context.closing.child_token()).cancel();
        self.test.forget();
        if self.models.is_pending() || self.models.has_failed() {
            self.models.forget();
        }
    }

    pub fn draw(&mut self, canvas: &mut Canvas, screen: Rect, place: &str) {
        match &mut self.step {
            Step::Server { fields, at, fault } => draw_form(canvas, screen, fields, *at, fault.as_deref()),
            Step::Model { offer, filter, list } => {
                let outcome = self.models.outcome().filter(|_| self.models.key() == Some(offer));
                draw_models(canvas, screen, offer, outcome, (filter, list));
            }
            Step::Test { offer, saving } => {
                let outcome = self.test.outcome().filter(|_| self.test.key() == Some(offer));
                draw_test(canvas, screen, (offer, saving), outcome, place);
            }
        }
    }
}

fn listed<'a>(models: &'a Remote<Offer, Vec<ListedModel>>, offer: &Offer) -> &'a [ListedModel] {
    models.value().filter(|_| models.key() == Some(offer)).map_or(&[], Vec::as_slice)
}

/// The models whose names hold what was typed, and then that itself, since a list may lack a model.
fn choices(models: &[ListedModel], typed: &str) -> Vec<ListedModel> {
    let typed = typed.trim();
    let matching = models.iter().filter(|model| model.name.to_lowercase().contains(&typed.to_lowercase()));
    let mut choices: Vec<ListedModel> = matching.cloned().collect();
    choices.sort_by_key(|model| model.name != typed);
    if !typed.is_empty() && choices.first().is_none_or(|model| model.name != typed) {
        choices.push(ListedModel { name: typed.to_owned(), rates: None });
    }
    choices
}

fn fill_in(fields: &[Field; 2], at: &mut usize, fault: &mut Option<String>, action: Action) -> Option<Step> {
    match action {
        Action::Focus | Action::Down | Action::Up => *at = 1 - *at,
        Action::Open => match Offer::of_server(fields[0].text().trim(), fields[1].text().trim()) {
            Ok(offer) => {
                *fault = None;
                return Some(Step::first_for(offer));
            }
            Err(cause) => {
                *fault = Some(cause.worded(|bad: &BadAddress| bad.given_with("the address")).to_string())
            }
        },
        _ => {}
    }
    None
}

fn client(settings: &Settings, tools: &Tools) -> Result<Client> {
    Client::new(settings, tools.index().repo().root(), &tools.warnings())
}

fn test(offer: &Offer, options: Options, tools: &Tools, cancel: &Cancel) -> Result<Tested> {
    let config = Config::load()?;
    let settings = offer.settings(&config)?;
    let client = client(&settings.for_probe(Pass::File), tools)?;
    let answer = Runtime::new()?.block_on_unless(cancel, client.report_on_probe())??;
    let options = Options { model: Some(settings), ..options };
    let plan =
        tools.snapshot().and_then(|snapshot| Plan::new(tools.index(), snapshot, options, &tools.warnings()));
    Ok(Tested {
        answer,
        plan: plan.map(|plan| plan.summary()),
        config_path: folders::shown(config.path()),
        becomes_default: Offer::would_be_default(&config),
    })
}

fn save(offer: Offer, context: &mut Context) {
    context.perform(move |tools| {
        let describers = || Ok(Settings::describers(&Config::load()?, &tools.warnings()));
        let saved = offer.save().and_then(|name| describers().map(|describers| (describers, name)));
        app::Msg::Pacting(super::PactingMsg::Saved(saved))
    });
}

fn draw_form(canvas: &mut Canvas, screen: Rect, fields: &[Field; 2], at: usize, fault: Option<&str>) {
    let about =
        "Any server that speaks OpenAI's chat completions, such as LM Studio, llama.cpp, vLLM or a gateway.";
    let mut lines = vec![Line::prose(Tone::Text, about), Line::prose(Tone::Error, fault.unwrap_or_default())];
    lines.extend([Line::blank(), Line::blank()]);
    let hints = [(Action::Open, "list its models"), (Action::Focus, "next field"), (Action::Back, "back")];
    let mut rows =
        take_bottom(&mut draw_box(canvas, screen, WIDTH, "Another server", &lines, &hints), FORM.len());
    let is_typing = canvas.typing;
    for (number, (field, (label, placeholder))) in fields.iter().zip(FORM).enumerate() {
        let mut row = take_top(&mut rows, 1);
        canvas.line(take_left(&mut row, LABEL), &Line::labelled(label, LABEL));
        canvas.typing = is_typing && number == at;
        field.draw(canvas, row, "›", placeholder);
    }
    canvas.typing = is_typing;
}

fn draw_models(
    canvas: &mut Canvas,
    screen: Rect,
    offer: &Offer,
    outcome: Option<&Result<Vec<ListedModel>>>,
    (filter, list): (&Field, &mut List),
) {
    let destination = offer.destination();
    let (state, models) = match outcome {
        None => (Line::prose(Tone::Muted, format!("Asking {destination} for its models…")), &[][..]),
        Some(Err(cause)) => (Line::of(Tone::Error, format!("✗ {cause}")).wrapped(2), &[][..]),
        Some(Ok(models)) if models.is_empty() => {
            (Line::prose(Tone::Stale, format!("{destination} lists no model.")), &[][..])
        }
        Some(Ok(models)) => {
            (Line::prose(Tone::Muted, format!("At {destination}. A small one will do.")), &models[..])
        }
    };
    let lines = [vec![state], vec![Line::blank(); MODELS_SHOWN + 2]].concat();
    let hints = [(Action::Open, "make a test call"), (Action::Back, "back")];
    let mut body = draw_box(canvas, screen, WIDTH, "Choose a model", &lines, &hints);
    let rows = take_bottom(&mut body, MODELS_SHOWN);
    filter.draw(canvas, take_bottom(&mut body, 1), "›", "type to narrow the list, or to name a model");
    let choices = choices(models, &filter.text());
    list.draw(canvas, rows, choices.len(), |number| {
        let ListedModel { name, rates } = &choices[number];
        let rates = rates.map(|(input, output)| format!("${input} in, ${output} out, per million tokens"));
        [Line::of(Tone::Text, name).right(Line::of(Tone::Muted, rates.unwrap_or_default()))]
    });
}

fn draw_test(
    canvas: &mut Canvas,
    screen: Rect,
    (offer, saving): (&Offer, &Saving),
    outcome: Option<&Result<Tested>>,
    place: &str,
) {
    let labelled = |label, tone, value: &str| Line::labelled(label, LABEL).and(tone, value).wrapped(LABEL);
    let mut lines = vec![labelled("Code is sent to", Tone::Text, &offer.destination()), Line::blank()];
    let mut hints = vec![(Action::Back, "back")];
    match outcome {
        None => lines.push(Line::prose(Tone::Muted, "Making one tiny call, which holds none of your code…")),
        Some(Err(cause)) => {
            lines.push(Line::of(Tone::Error, format!("✗ {cause}")).wrapped(2));
            hints.insert(0, (Action::Retry, "try again"));
        }
        Some(Ok(Tested { answer, plan, config_path, becomes_default })) => {
            lines.push(Line::of(Tone::Fresh, "✓ ").and(Tone::Text, answer).wrapped(2));
            let cost = plan.as_ref().map_or_else(ToString::to_string, |plan| {
                let estimate = plan.estimate.unwrap_or_default();
                format!(
                    "{}, in up to {}",
                    estimate.cost_label(),
                    text::count(estimate.calls as usize, "call")
                )
            });
            let role = if *becomes_default { "a profile, and as the default describer" } else { "a profile" };
            lines.extend([
                Line::blank(),
                labelled("Estimated cost", Tone::Stale, &format!("for {place}: {cost}")),
                labelled("To be saved", Tone::Text, &format!("in {config_path}, as {role}")),
            ]);
            hints.insert(0, (Action::Open, "save, and see the plan"));
        }
    }
    if let Saving::Failed(cause) = saving {
        lines.extend([Line::blank(), Line::of(Tone::Error, format!("✗ {cause}")).wrapped(2)]);
    }
    draw_box(canvas, screen, WIDTH, "Test call", &lines, &hints);
}
