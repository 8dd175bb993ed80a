//! The files outside the work tree that decide what git lists.
//!
//! The config files are skimmed here because git names only what applies now, and a watcher also needs
//! the files that do not exist yet and the includes whose condition may come to hold.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use walkdir::{DirEntry, WalkDir};

use super::places::{nearest_folders, spellings};
use crate::base::files::{self, resolved};
use crate::base::folders;
use crate::base::patterns::pattern;
use crate::source::repo::Repo;

/// Where git records a switch, a commit, a stash or a sparse checkout.
const STATE_FOLDERS: [&str; 5] = ["", "logs", "info", "refs", "reftable"];
const EXCLUDES_KEY: &str = "core.excludesfile";

static SECTION: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^\s*\[(\w+)(?:"(?:\\.|[^"])*"|[^\]])*\]"#));
static SETTING: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^\s*(\w+)\s*=\s*((?:"[^"]*"|[^#;])*)"#));

#[derive(Default)]
pub struct GitFiles {
    /// The work tree's git directory, and the one that linked work trees share.
    pub directories: Vec<PathBuf>,
    /// Config and ignore files, whether or not they exist, and what those that are links lead to.
    pub rule_files: BTreeSet<PathBuf>,
    /// The user's own ignore file, where it is certain which one git reads.
    pub global_ignore: Option<PathBuf>,
}

impl GitFiles {
    pub fn find(repo: &Repo) -> Self {
        let Some(git) = repo.git() else {
            // Once `git init` has written HEAD, there are other files to watch.
            let awaited = [".git/HEAD", ".git/info/exclude"].map(|file| repo.root().join(file));
            return Self { rule_files: awaited.into(), ..Self::default() };
        };
        let (own, shared) = (resolved(git.dir()), resolved(&git.common_dir()));
        let home = folders::home().ok();
        let settings = variable("XDG_CONFIG_HOME").or(home.as_ref().map(|home| home.join(".config")));
        let in_settings = |name| settings.as_ref().map(|folder| folder.join("git").join(name));
        let configs = [
            variable("GIT_CONFIG_SYSTEM").or(Some("/etc/gitconfig".into())),
            variable("GIT_CONFIG_GLOBAL"),
            in_settings("config"),
            home.map(|home| home.join(".gitconfig")),
            Some(shared.join("config")),
            Some(own.join("config.worktree")),
        ];
        let mut skimmed = Skimmed::default();
        configs.iter().flatten().for_each(|config| skimmed.read(config, true));
        skimmed.read_environment();

        let Skimmed { configs, ignore_files, has_doubts } = skimmed;
        let named: BTreeSet<PathBuf> = ignore_files.iter().map(|file| repo.root().join(file)).collect();
        // These two make git skip config files that were read here.
        let skips_configs =
            ["GIT_CONFIG_GLOBAL", "GIT_CONFIG_NOSYSTEM"].into_iter().find_map(variable).is_some();
        let global_ignore = match named.len() {
            0 => in_settings("ignore"),
            1 if !has_doubts && !skips_configs => named.first().cloned(),
            _ => None,
        };
        let rules = configs.into_iter().chain(named).chain(in_settings("ignore"));
        let rule_files =
            rules.chain([shared.join("info/exclude")]).flat_map(|file| spellings(&file)).collect();
        Self { directories: vec![own, shared], rule_files, global_ignore }
    }

    /// What to watch.
    pub fn folders(&self) -> impl Iterator<Item = PathBuf> {
        let state =
            self.directories.iter().flat_map(|directory| STATE_FOLDERS.map(|name| directory.join(name)));
        // A push or a fetch shows only among the remotes, and a branch's name may hold slashes.
        let tops = self
            .directories
            .last()
            .into_iter()
            .flat_map(|shared| ["refs/heads", "refs/remotes"].map(|top| shared.join(top)));
        let refs = tops.flat_map(WalkDir::new).flatten().filter(|entry| entry.file_type().is_dir());
        state.chain(refs.map(DirEntry::into_path)).chain(nearest_folders(&self.rule_files))
    }

    /// Whether `path` is a rule file, or a folder on the way to one.
    pub fn leads_to_rules(&self, path: &Path) -> bool {
        self.rule_files.iter().any(|file| file.starts_with(path))
    }
}

#[derive(Default)]
struct Skimmed {
    configs: BTreeSet<PathBuf>,
    ignore_files: Vec<PathBuf>,
    /// One of them is named under a condition.
    has_doubts: bool,
}

impl Skimmed {
    fn read(&mut self, config: &Path, always_applies: bool) {
        // Includes can form a circle.
        let [in_its_folder, _] = spellings(config);
        if !self.configs.insert(in_its_folder) || !config.is_file() {
            return;
        }
        let beside = |file: PathBuf| config.parent().unwrap_or(config).join(file);
        for (key, file) in settings(&files::read_text(config).unwrap_or_default()) {
            match key.as_str() {
                "include.path" => self.read(&beside(file), always_applies),
                "includeif.path" => self.read(&beside(file), false),
                EXCLUDES_KEY => {
                    self.ignore_files.push(file);
                    self.has_doubts |= !always_applies;
                }
                _ => {}
            }
        }
    }

    fn read_environment(&mut self) {
        let keys =
            (0..).map_while(|number| Some((number, env::var(format!("GIT_CONFIG_KEY_{number}")).ok()?)));
        for (number, _) in keys.filter(|(_, key)| key.eq_ignore_ascii_case(EXCLUDES_KEY)) {
            let value = env::var(format!("GIT_CONFIG_VALUE_{number}")).unwrap_or_default();
            self.ignore_files.extend(folders::expand(&value));
            self.has_doubts = true;
        }
    }
}

/// Each `section.name` in lower case, with its value read as a path.
fn settings(config: &str) -> Vec<(String, PathBuf)> {
    let (mut section, mut found) = (String::new(), Vec::new());
    for mut line in config.lines() {
        if let Some(heading) = SECTION.captures(line) {
            (section, line) = (heading[1].to_owned(), &line[heading[0].len()..]);
        }
        if let Some(setting) = SETTING.captures(line)
            && let Ok(file) = folders::expand(&setting[2].trim().replace('"', "").replace(r"\\", r"\"))
        {
            found.push((format!("{section}.{}", &setting[1]).to_lowercase(), file));
        }
    }
    found
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_are_found_however_they_are_written() {
        let config =
            "[Core]\n\texcludesFile = \"/a #b\" ; why\n# path = no\n[includeIf \"gitdir:/[x]/\"] path=work\n";
        let expected = [("core.excludesfile", "/a #b"), ("includeif.path", "work")];
        assert_eq!(settings(config), expected.map(|(key, file)| (key.to_owned(), PathBuf::from(file))));
    }
}
