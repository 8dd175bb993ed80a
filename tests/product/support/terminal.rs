//! A program in a real pseudo-terminal. Tests wait for what they expect to see, never for a time.

use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::sync::{Arc, Condvar, Mutex};
use std::thread;
use std::time::Duration;

use base64::Engine;
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize};

use super::Sandbox;

pub const ENTER: &str = "\r";
/// In its unambiguous form: a bare escape byte would join the next key as Alt.
pub const ESC: &str = "\x1b[27u";
pub const TAB: &str = "\t";
pub const FOCUS_GAINED: &str = "\x1b[I";
pub const CLEAR_FIELD: &str = "\x15";
/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(8);
/// The workbench brackets each frame with these, so that a terminal shows none half drawn.
const FRAME_START: &[u8] = b"\x1b[?2026h";
const FRAME_END: &[u8] = b"\x1b[?2026l";

#[derive(Default)]
struct Clipboard(String);

impl vt100::Callbacks for Clipboard {
    fn copy_to_clipboard(&mut self, _: &mut vt100::Screen, _: &[u8], data: &[u8]) {
        self.0 = String::from_utf8(base64::engine::general_purpose::STANDARD.decode(data).unwrap()).unwrap();
    }
}

struct Display {
    parser: vt100::Parser<Clipboard>,
    output: Vec<u8>,
    is_closed: bool,
}

impl Display {
    fn is_mid_frame(&self) -> bool {
        let last = |mark| memchr::memmem::rfind(&self.output, mark);
        last(FRAME_START) > last(FRAME_END)
    }
}

pub struct Terminal {
    display: Arc<(Mutex<Display>, Condvar)>,
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    child: Box<dyn Child + Send + Sync>,
}

fn pty_size(columns: u16, rows: u16) -> PtySize {
    PtySize { cols: columns, rows, ..PtySize::default() }
}

fn nonzero(cells: u16) -> NonZeroU16 {
    cells.try_into().unwrap()
}

impl Terminal {
    /// The workbench at 80x24, once its first scan is on the screen.
    #[track_caller]
    pub fn workbench(sandbox: &Sandbox) -> Self {
        let terminal = Self::start(sandbox, Sandbox::BINARY, &[], (80, 24));
        terminal.sees(" fresh ");
        terminal
    }

    pub fn start(sandbox: &Sandbox, program: &str, args: &[&str], (columns, rows): (u16, u16)) -> Self {
        let pair = portable_pty::native_pty_system().openpty(pty_size(columns, rows)).unwrap();
        let mut command = CommandBuilder::new(program);
        command.args(args);
        command.cwd(&sandbox.repo);
        command.env_clear();
        sandbox.env.iter().for_each(|(name, value)| command.env(name, value));
        let child = pair.slave.spawn_command(command).unwrap();

        let parser =
            vt100::Parser::new_with_callbacks(nonzero(rows), nonzero(columns), 0, Clipboard::default());
        let display =
            Arc::new((Mutex::new(Display { parser, output: Vec::new(), is_closed: false }), Condvar::new()));
        let (mut reader, shared) = (pair.master.try_clone_reader().unwrap(), Arc::clone(&display));
        thread::spawn(move || {
            let mut buffer = [0; 16 << 10];
            loop {
                let length = reader.read(&mut buffer).unwrap_or(0);
                let Ok(mut display) = shared.0.lock() else { return };
                display.parser.process(&buffer[..length]);
                display.output.extend(&buffer[..length]);
                display.is_closed = length == 0;
                shared.1.notify_all();
                if length == 0 {
                    return;
                }
            }
        });
        Self { display, keyboard: pair.master.take_writer().unwrap(), master: pair.master, child }
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn paste(&mut self, text: &str) -> &mut Self {
        self.press(&format!("\x1b[200~{text}\x1b[201~"))
    }

    /// Clicks the first place where `text` stands.
    #[track_caller]
    pub fn click(&mut self, text: &str) -> &mut Self {
        let (row, column) = place(&self.wait(text, |screen| screen.contents().contains(text)), text);
        self.press(&format!("\x1b[<0;{0};{1}M\x1b[<0;{0};{1}m", column + 1, row + 1))
    }

    pub fn resize(&mut self, columns: u16, rows: u16) {
        self.display.0.lock().unwrap().parser.set_size(nonzero(rows), nonzero(columns));
        self.master.resize(pty_size(columns, rows)).unwrap();
    }

    /// Waits for a whole frame on which `holds` is true, and returns it.
    #[track_caller]
    pub fn wait(&self, what: &str, holds: impl Fn(&vt100::Screen) -> bool) -> vt100::Screen {
        let is_there = |display: &Display| !display.is_mid_frame() && holds(display.parser.screen());
        let (lock, changed) = &*self.display;
        let waiting = |display: &mut Display| !display.is_closed && !is_there(display);
        let (display, _) = changed.wait_timeout_while(lock.lock().unwrap(), PATIENCE, waiting).unwrap();
        let (found, screen) = (is_there(&display), display.parser.screen().clone());
        drop(display);
        assert!(found, "waited in vain for {what}:\n{}", text_of(&screen));
        screen
    }

    /// Waits for `text`, and returns the screen that shows it.
    #[track_caller]
    pub fn sees(&self, text: &str) -> String {
        self.sees_all(&[text])
    }

    #[track_caller]
    pub fn sees_all(&self, texts: &[&str]) -> String {
        text_of(
            &self.wait(&format!("{texts:?}"), |screen| {
                texts.iter().all(|text| text_of(screen).contains(text))
            }),
        )
    }

    #[track_caller]
    pub fn sees_no(&self, text: &str) -> String {
        text_of(&self.wait(&format!("{text:?} to go"), |screen| !text_of(screen).contains(text)))
    }

    /// The cell in which `text` starts.
    #[track_caller]
    pub fn cell(&self, text: &str) -> vt100::Cell {
        cell_at(&self.wait(text, |screen| text_of(screen).contains(text)), text)
    }

    pub fn clipboard(&self) -> String {
        self.display.0.lock().unwrap().parser.callbacks().0.clone()
    }

    /// Presses keys and waits for the frame that answers them, whatever it shows.
    pub fn press_and_await_frame(&mut self, keys: &str) {
        let written = self.display.0.lock().unwrap().output.len();
        self.press(keys);
        let (lock, changed) = &*self.display;
        let is_silent = |display: &mut Display| !display.is_closed && display.output.len() == written;
        let (display, _) = changed.wait_timeout_while(lock.lock().unwrap(), PATIENCE, is_silent).unwrap();
        assert!(!display.is_closed && display.output.len() > written, "{}", text_of(display.parser.screen()));
    }

    /// Every byte that the program has written.
    pub fn output(&self) -> String {
        String::from_utf8_lossy(&self.display.0.lock().unwrap().output).into_owned()
    }

    #[cfg(unix)]
    pub fn signal(&self, signal: rustix::process::Signal) {
        let id = self.child.process_id().and_then(|id| rustix::process::Pid::from_raw(id.cast_signed()));
        rustix::process::kill_process(id.unwrap(), signal).unwrap();
    }

    /// Waits for the program to end, checks that it left the terminal as it found it, and gives its exit code.
    #[track_caller]
    pub fn ends(&mut self) -> u32 {
        let (lock, changed) = &*self.display;
        let (display, _) =
            changed.wait_timeout_while(lock.lock().unwrap(), PATIENCE, |it| !it.is_closed).unwrap();
        let (is_closed, screen) = (display.is_closed, display.parser.screen().clone());
        drop(display);
        assert!(is_closed, "it is still running:\n{}", text_of(&screen));
        assert!(is_restored(&screen) && !self.output().contains("panicked"), "{}", text_of(&screen));
        let [asked, declined] = ["\x1b[?1004h", "\x1b[?1004l"].map(|code| self.output().rfind(code));
        assert!(asked <= declined, "the terminal still reports its focus");
        #[cfg(unix)]
        assert!(
            self.master.get_termios().is_none_or(|mode| format!("{:?}", mode.local_flags).contains("ICANON"))
        );
        self.child.wait().unwrap().exit_code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            _ = self.child.kill();
            _ = self.child.wait();
        }
    }
}

/// Whether the screen is fit for a shell.
pub fn is_restored(screen: &vt100::Screen) -> bool {
    let has_mouse = screen.mouse_protocol_mode() != vt100::MouseProtocolMode::None;
    !(screen.alternate_screen() || screen.hide_cursor() || screen.bracketed_paste() || has_mouse)
}

pub fn text_of(screen: &vt100::Screen) -> String {
    screen.rows(0, screen.size().1.get()).map(|row| row.trim_end().to_owned() + "\n").collect()
}

#[track_caller]
pub fn cell_at(screen: &vt100::Screen, text: &str) -> vt100::Cell {
    let (row, column) = place(screen, text);
    screen.cell(row, column).unwrap().clone()
}

#[track_caller]
fn place(screen: &vt100::Screen, text: &str) -> (u16, u16) {
    let shown = text_of(screen);
    let before = &shown[..shown.find(text).unwrap()];
    let column = unicode_width::UnicodeWidthStr::width(before.rsplit('\n').next().unwrap());
    (before.matches('\n').count() as u16, column as u16)
}
