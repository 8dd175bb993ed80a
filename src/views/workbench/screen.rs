//! Takes over the terminal, and gives it back on every way out.

use std::io::{self, BufWriter, Stdout};
use std::path::Path;
use std::process::{self, Command};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, panic};

use crossterm::event::{DisableBracketedPaste, DisableFocusChange, EnableBracketedPaste, EnableFocusChange};
use crossterm::style::Print;
use crossterm::terminal::{self, BeginSynchronizedUpdate, EndSynchronizedUpdate};
use crossterm::{cursor, execute, queue};
use ratatui::backend::CrosstermBackend;
use ratatui::{Frame, Terminal};

use crate::base::{Error, Result, System, system};

/// Clicks, drags and the wheel. crossterm's own command also reports every move of the pointer, each of
/// which would wake the workbench.
const MOUSE_ON: &str = "\x1b[?1000h\x1b[?1002h\x1b[?1006h";
const MOUSE_OFF: &str = "\x1b[?1006l\x1b[?1002l\x1b[?1000l";
const FRAME_BYTES: usize = 64 << 10;

/// Global, because the panic hook and the signal thread must know too.
static TAKEN: AtomicBool = AtomicBool::new(false);

pub fn is_taken() -> bool {
    TAKEN.load(Ordering::SeqCst)
}

/// Puts the terminal back as it was. It is harmless to call twice.
pub fn release() {
    if TAKEN.swap(false, Ordering::SeqCst) {
        let (mouse, screen) = (Print(MOUSE_OFF), terminal::LeaveAlternateScreen);
        _ = execute!(
            io::stdout(),
            EndSynchronizedUpdate,
            mouse,
            DisableFocusChange,
            DisableBracketedPaste,
            screen,
            cursor::Show
        );
        _ = terminal::disable_raw_mode();
    }
}

pub struct Screen {
    terminal: Terminal<CrosstermBackend<BufWriter<Stdout>>>,
    mouse: bool,
}

impl Screen {
    pub fn open(mouse: bool) -> Result<Self> {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            // Holding stdout keeps another thread's frame off the restored screen.
            let _stdout = io::stdout().lock();
            release();
            report(panic);
            // Without one of its threads the workbench would show old states as current.
            process::exit(101);
        }));
        let backend = CrosstermBackend::new(BufWriter::with_capacity(FRAME_BYTES, io::stdout()));
        let mut screen = Self { terminal: Terminal::new(backend).map_err(lost)?, mouse };
        screen.take()?;
        Ok(screen)
    }

    /// Takes the terminal, whatever another program left it in. The next frame is drawn in full.
    pub fn take(&mut self) -> Result<()> {
        release();
        TAKEN.store(true, Ordering::SeqCst);
        terminal::enable_raw_mode().map_err(lost)?;
        let mouse = Print(if self.mouse { MOUSE_ON } else { "" });
        execute!(
            io::stdout(),
            terminal::EnterAlternateScreen,
            EnableBracketedPaste,
            EnableFocusChange,
            mouse
        )
        .map_err(lost)?;
        let area = self.terminal.size().map_err(lost)?.into();
        self.terminal.resize(area).map_err(lost)
    }

    pub fn use_mouse(&mut self, mouse: bool) -> Result<()> {
        if std::mem::replace(&mut self.mouse, mouse) == mouse { Ok(()) } else { self.take() }
    }

    pub fn draw(&mut self, paint: impl FnOnce(&mut Frame)) -> Result<()> {
        if !is_taken() {
            return Ok(());
        }
        let _stdout = io::stdout().lock();
        queue!(self.terminal.backend_mut(), BeginSynchronizedUpdate).map_err(lost)?;
        self.terminal.draw(paint).map_err(lost)?;
        execute!(self.terminal.backend_mut(), EndSynchronizedUpdate).map_err(lost)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        release();
    }
}

fn lost(cause: io::Error) -> Error {
    Error::incomplete(format!("cannot use the terminal: {cause}; `warlock status` needs none"))
}

/// Runs the user's editor on a released terminal, and waits for it.
pub fn run_editor(path: &Path, line: Option<usize>) -> Result<()> {
    let mut chosen = ["VISUAL", "EDITOR"].iter().filter_map(|name| env::var(name).ok());
    let editor = chosen.find(|value| !value.trim().is_empty());
    let editor = editor.as_deref().unwrap_or(System::HERE.default_editor());
    let fault = |cause: String| Error::input(format!("cannot edit with `{editor}`: {cause}; check $EDITOR"));
    let words = System::HERE.words(editor).map_err(|cause| fault(cause.to_string()))?;
    let Some((program, arguments)) = words.split_first() else { return Err(fault("it is empty".to_owned())) };
    let mut command = Command::new(system::executable(program));
    command.args(arguments);
    let place = |line: usize| {
        let mut place = path.as_os_str().to_owned();
        place.push(format!(":{line}"));
        place
    };
    match (line, Path::new(program).file_stem().and_then(|name| name.to_str())) {
        (None, _) | (_, Some("notepad")) => command.arg(path),
        (Some(line), Some("code" | "code-insiders" | "codium" | "cursor")) => {
            command.arg("-g").arg(place(line))
        }
        (Some(line), Some("hx" | "helix" | "subl" | "zed")) => command.arg(place(line)),
        (Some(line), _) => command.arg(format!("+{line}")).arg(path),
    };
    match command.status() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(fault(format!("it ended with {status}"))),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Err(fault("no such program".to_owned())),
        Err(cause) => Err(fault(cause.to_string())),
    }
}
