//! The rules in which operating systems differ. Each takes the system as a value, so it is tested on all of them.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{env, io};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    Linux,
    /// Also the BSDs.
    MacOs,
    Windows,
}

impl System {
    pub const HERE: Self = match (cfg!(target_os = "linux"), cfg!(windows)) {
        (true, _) => Self::Linux,
        (_, true) => Self::Windows,
        _ => Self::MacOs,
    };

    /// The program and arguments of a command that the user typed. On Windows a backslash belongs to a path.
    pub fn words(self, command: &str) -> Result<Vec<String>, shell_words::ParseError> {
        if self != Self::Windows {
            return shell_words::split(command);
        }
        // No command holds a NUL, so it can stand in for what the splitter would take as an escape.
        let words = shell_words::split(&command.replace('\\', "\0"))?;
        Ok(words.iter().map(|word| word.replace('\0', "\\")).collect())
    }

    /// An environment variable's name as it is compared: Windows has `Path` for `PATH`.
    pub fn variable_name(self, name: &OsStr) -> Option<String> {
        let name = name.to_str()?;
        Some(if self == Self::Windows { name.to_ascii_uppercase() } else { name.to_owned() })
    }

    /// What runs a script that is given as the next argument.
    pub fn shell(self) -> [&'static str; 2] {
        if self == Self::Windows { ["cmd", "/C"] } else { ["sh", "-c"] }
    }

    pub fn default_editor(self) -> &'static str {
        if self == Self::Windows { "notepad" } else { "vi" }
    }

    /// Whether an interrupt or quit signal was typed at the terminal, which sends it to the whole foreground group.
    /// Only Linux marks such a signal, so elsewhere any that arrives in the foreground is taken for one.
    #[cfg_attr(windows, allow(dead_code, reason = "Windows has no signals to pass on"))]
    pub fn was_typed(self, signal_code: i32, is_in_foreground: bool) -> bool {
        const SI_KERNEL: i32 = 0x80;
        if self == Self::Linux { signal_code == SI_KERNEL } else { is_in_foreground }
    }
}

/// Absolute and without links. On Windows it is spelled `C:\`, as git and agents' logs spell it, and not `\\?\C:\`.
pub fn canonical(path: &Path) -> io::Result<PathBuf> {
    dunce::canonicalize(path)
}

/// Whether a program can be started from any folder. Nothing is run.
pub fn is_installed(program: &str) -> bool {
    let path = env::var_os("PATH").unwrap_or_else(|| "/usr/bin:/bin".into());
    let folders = env::join_paths(env::split_paths(&path).filter(|folder| folder.is_absolute()));
    let is_relative_path = Path::new(program).is_relative() && Path::new(program).components().count() > 1;
    !is_relative_path && which::which_in(program, folders.ok(), env::temp_dir()).is_ok()
}

/// What to start for `program`. By itself Windows finds only an `.exe`, and `npm` or `claude` is a `.cmd`.
pub fn executable(program: impl AsRef<OsStr>) -> OsString {
    let found = if System::HERE == System::Windows { which::which(&program).ok() } else { None };
    found.map_or_else(|| program.as_ref().to_owned(), PathBuf::into_os_string)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_path_keeps_its_backslashes() {
        let typed = r#""C:\Program Files\Vim\gvim.exe" -u \\host\vimrc 'a b'"#;
        let words = [r"C:\Program Files\Vim\gvim.exe", "-u", r"\\host\vimrc", "a b"];
        assert_eq!(System::Windows.words(typed).unwrap(), words);
        assert_eq!(System::MacOs.words(r"/my\ editor -w").unwrap(), ["/my editor", "-w"]);
    }

    #[test]
    fn only_windows_ignores_the_case_of_a_variable() {
        let name = |system: System| system.variable_name("SystemRoot".as_ref()).unwrap();
        assert_eq!([name(System::Windows), name(System::Linux)], ["SYSTEMROOT", "SystemRoot"]);
    }

    #[test]
    fn an_unmarked_interrupt_in_the_foreground_was_typed_except_on_linux() {
        assert!(System::MacOs.was_typed(0, true));
        assert!(!System::MacOs.was_typed(0, false));
        assert!(!System::Linux.was_typed(0, true));
        assert!(System::Linux.was_typed(0x80, true));
    }
}
