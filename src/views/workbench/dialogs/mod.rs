//! Questions that take every key until they are answered.

mod help;

use ratatui::layout::Rect;

use super::app::Msg;
use super::keymap::Action;
use super::picker::Picker;
use super::theme::Tone;
use super::widgets::{Canvas, Field, Line, List, Reader, draw_box, take_bottom};

const WIDTH: usize = 64;

/// Turns typed text into a message, or says what is wrong with it.
type Submit = Box<dyn Fn(&str) -> Result<Msg, String> + Send>;

pub enum Dialog {
    Help(Reader),
    Confirm {
        title: String,
        question: String,
        verb: &'static str,
        then: Box<Msg>,
    },
    Prompt {
        title: String,
        question: String,
        field: Field,
        fault: Option<String>,
        submit: Submit,
    },
    Choose {
        title: String,
        question: String,
        choices: Vec<(String, Msg)>,
        list: List,
    },
    Pick(Box<Picker>),
    /// Its state outlives it, and is kept by [`super::pacting::Pacting`].
    Pact,
}

pub enum Verdict {
    Stay(Dialog),
    Close(Option<Msg>),
    Pact,
}

impl Dialog {
    pub fn help() -> Self {
        Self::Help(Reader::default())
    }

    pub fn pick(picker: Picker) -> Self {
        Self::Pick(Box::new(picker))
    }

    pub fn confirm(title: &str, question: &str, verb: &'static str, then: Msg) -> Self {
        Self::Confirm { title: title.to_owned(), question: question.to_owned(), verb, then: Box::new(then) }
    }

    pub fn choose(title: &str, question: &str, choices: Vec<(String, Msg)>) -> Self {
        Self::Choose {
            title: title.to_owned(),
            question: question.to_owned(),
            choices,
            list: List::default(),
        }
    }

    pub fn prompt(
        title: &str,
        question: &str,
        suggestion: String,
        submit: impl Fn(&str) -> Result<Msg, String> + Send + 'static,
    ) -> Self {
        let (title, question) = (title.to_owned(), question.to_owned());
        Self::Prompt {
            title,
            question,
            field: Field::holding(suggestion),
            fault: None,
            submit: Box::new(submit),
        }
    }

    pub fn field(&mut self) -> Option<&mut Field> {
        match self {
            Self::Prompt { field, .. } => Some(field),
            Self::Pick(picker) => Some(&mut picker.field),
            _ => None,
        }
    }

    pub fn act(mut self, action: Action) -> Verdict {
        match (&mut self, action) {
            (Self::Pact, Action::Suspend) => {}
            (Self::Pact, _) => return Verdict::Pact,
            (_, Action::Back | Action::No | Action::Quit) | (Self::Help(_), Action::Help | Action::Open) => {
                return Verdict::Close(None);
            }
            (Self::Help(reader), _) => _ = reader.step(action),
            (Self::Pick(picker), _) => picker.act(action),
            (Self::Choose { choices, list, .. }, Action::Open) => {
                return Verdict::Close(choices.drain(..).nth(list.at).map(|(_, message)| message));
            }
            (Self::Choose { choices, list, .. }, _) => _ = list.step(action, choices.len()),
            (Self::Prompt { field, fault, submit, .. }, Action::Open) => match field.text().trim() {
                "" => *fault = Some("Type something, or cancel.".to_owned()),
                typed => match submit(typed) {
                    Ok(message) => return Verdict::Close(Some(message)),
                    Err(refusal) => *fault = Some(refusal),
                },
            },
            _ => {}
        }
        match (self, action) {
            (Self::Confirm { then, .. }, Action::Open | Action::Yes) => Verdict::Close(Some(*then)),
            (dialog, _) => Verdict::Stay(dialog),
        }
    }

    pub fn draw(&mut self, canvas: &mut Canvas, screen: Rect) {
        let asking = |question: &str| Line::blank().and_markup(Tone::Text, question).wrapped(0);
        match self {
            Self::Help(reader) => help::draw(canvas, screen, reader),
            Self::Confirm { title, question, verb, .. } => {
                let hints = [(Action::Open, *verb), (Action::Back, "go back")];
                draw_box(canvas, screen, WIDTH, title, &[asking(question)], &hints);
            }
            Self::Prompt { title, question, field, fault, .. } => {
                let fault = Line::prose(Tone::Error, fault.as_deref().unwrap_or(""));
                let lines = [asking(question), fault, Line::blank()];
                let hints = [(Action::Open, "accept"), (Action::Back, "cancel")];
                let mut body = draw_box(canvas, screen, WIDTH, title, &lines, &hints);
                field.draw(canvas, take_bottom(&mut body, 1), "›", "");
            }
            Self::Choose { title, question, choices, list } => {
                let lines = [vec![asking(question)], vec![Line::blank(); choices.len() + 1]].concat();
                let hints = [(Action::Open, "choose"), (Action::Down, "next"), (Action::Back, "cancel")];
                let mut body = draw_box(canvas, screen, WIDTH, title, &lines, &hints);
                let rows = take_bottom(&mut body, choices.len());
                list.draw(canvas, rows, choices.len(), |number| [asking(&choices[number].0)]);
            }
            Self::Pick(picker) => picker.draw(canvas, screen),
            Self::Pact => {}
        }
    }
}
