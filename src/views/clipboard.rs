//! The system clipboard, or the terminal's where there is no other, as over SSH.

use std::env;
use std::fs::File;
use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use base64::Engine;

use crate::base::{Error, Result};

/// Each program, with the variable that is set wherever it can work.
const PROGRAMS: &[(&str, &[&str])] = &[
    #[cfg(target_os = "macos")]
    ("HOME", &["pbcopy"]),
    ("WAYLAND_DISPLAY", &["wl-copy"]),
    ("DISPLAY", &["xclip", "-selection", "clipboard"]),
    ("DISPLAY", &["xsel", "--clipboard", "--input"]),
    ("TMUX", &["tmux", "load-buffer", "-w", "-"]),
];
/// A program hangs when its display does, as over a dead SSH tunnel.
const PATIENCE: Duration = Duration::from_secs(5);
const TERMINAL: &str = if cfg!(windows) { "CONOUT$" } else { "/dev/tty" };

/// Copies `text`, and says where to. A terminal does not confirm that it took the text.
pub fn copy(text: &str) -> Result<&'static str> {
    let mut usable = PROGRAMS.iter().filter(|(variable, _)| env::var_os(variable).is_some());
    match usable.find(|(_, command)| feed(command, text).unwrap_or(false)) {
        Some(("TMUX", _)) => Ok("tmux's clipboard"),
        Some(_) => Ok("the clipboard"),
        None => ask_terminal(text).map(|()| "the terminal's clipboard").map_err(|_| {
            Error::incomplete("cannot copy: there is no terminal and no clipboard; install wl-copy or xclip")
        }),
    }
}

fn feed(command: &[&str], text: &str) -> io::Result<bool> {
    let [program, arguments @ ..] = command else { return Ok(false) };
    let mut child = Command::new(program)
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    let pipe = child.stdin.take();
    thread::scope(|scope| {
        let written = scope.spawn(|| pipe.is_some_and(|mut pipe| pipe.write_all(text.as_bytes()).is_ok()));
        let deadline = Instant::now() + PATIENCE;
        while Instant::now() < deadline {
            if let Some(status) = child.try_wait()? {
                return Ok(status.success() && written.join().unwrap_or(false));
            }
            thread::sleep(Duration::from_millis(5));
        }
        child.kill().and_then(|()| child.wait()).map(|_| false)
    })
}

/// Sends OSC 52 in one write, so that a frame cannot land in the middle of it.
fn ask_terminal(text: &str) -> io::Result<()> {
    let request = format!("\x1b]52;c;{}\x07", base64::engine::general_purpose::STANDARD.encode(text));
    let _no_frame_meanwhile = io::stdout().lock();
    File::options().write(true).open(TERMINAL)?.write_all(request.as_bytes())
}
