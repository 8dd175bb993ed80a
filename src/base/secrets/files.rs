//! What a file's path tells: whether it exists to hold credentials, and how it writes a value.

use super::catalog::CATALOG;

const SEPARATORS: [char; 3] = ['.', '-', '_'];

/// Whether the file exists to hold credentials, or is a backup of one. Its text goes nowhere.
pub fn is_secret_file(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    is_never_opened(name) || is_withheld(&original_name(path))
}

/// Whether a secret file is not even hashed, so that its receipt stands for its name alone.
pub fn is_never_opened(name: &str) -> bool {
    let known = &CATALOG.unopened;
    let name = original_name(name);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    known.names.has(&name)
        || known.extensions.has(extension)
        || name.starts_with(".env.") && !known.template_extensions.has(extension)
        || known.stems.has(stem.trim_start_matches('.')) && known.data_extensions.has(extension)
}

/// In lower case, and without what an editor adds to a backup.
fn original_name(name: &str) -> String {
    let mut name = name.trim_matches(['~', '#']).to_ascii_lowercase();
    if let Some(original) = CATALOG.unopened.backup_endings.strip_from(&name) {
        name.truncate(original.len());
    }
    name
}

fn is_withheld(path: &str) -> bool {
    let known = &CATALOG.withheld;
    let mut upwards = path.rsplit('/');
    let (name, folder) = (upwards.next().unwrap_or_default(), upwards.next().unwrap_or_default());
    let extension = name.trim_start_matches('.').rsplit_once('.').map(|(_, extension)| extension);
    let is_data = extension.is_some_and(|extension| CATALOG.unopened.data_extensions.has(extension));
    let is_code = || !is_data && extension.is_some_and(|extension| CATALOG.syntax.code.has(extension));
    let stem = name.split('.').next().unwrap_or(name);

    let mut rests = known.starts.iter().filter_map(|start| name.strip_prefix(start));
    let is_named = rests.any(|rest| rest.is_empty() || rest.starts_with(SEPARATORS)) && !is_code()
        || known.endings.ends(path)
        || is_data && stem.rsplit(SEPARATORS).next().is_some_and(|word| known.last_words.has(word))
        || (is_data || extension.is_none()) && known.folders.has(folder);
    let mut is_template = || upwards.any(|above| above == "templates");
    is_named
        && !name.split(SEPARATORS).chain([folder]).any(|word| known.exceptions.has(word))
        && !is_template()
}

/// What a word without quotes is, when it is given to a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BareWords {
    /// An expression.
    Code,
    /// The start of a value that runs to the end of the line.
    Settings,
    /// A value.
    Shell,
    /// A cell, whose name stands in the first line.
    Table,
    /// A translation, with quotes or without.
    Labels,
    /// Any of these, as in a log, a diff or a manual.
    Unknown,
}

impl BareWords {
    pub fn of(path: &str) -> Self {
        let known = &CATALOG.syntax;
        let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
        let extension = name.rsplit('.').next().unwrap_or(name);
        let first_word = name.split(SEPARATORS).next().unwrap_or(name);
        let mut places = folders.rsplit('/').take(2).chain([first_word, extension]);
        let is_data = CATALOG.unopened.data_extensions.has(extension);
        let mut last_words = name.rsplit(SEPARATORS).skip(1).take(2);
        if places.any(|place| known.labels.has(place))
            || is_data && last_words.any(|word| known.languages.has(word))
        {
            return Self::Labels;
        }
        // `.env.example` and `Dockerfile.dev` are known by an earlier part.
        let by_part = |part: &str| {
            let kinds = [
                (&known.code, Self::Code),
                (&known.settings, Self::Settings),
                (&known.shell, Self::Shell),
                (&known.tables, Self::Table),
            ];
            kinds.into_iter().find(|(list, _)| list.has(part)).map(|(_, syntax)| syntax)
        };
        name.rsplit('.').find_map(by_part).unwrap_or(Self::Unknown)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secret_files_are_known_by_their_paths() {
        let unopened = ".env .env.local prod.ENV id_rsa tls.pem secrets.yml .env~ #.env# id_rsa.bak";
        let withheld = ".env-prod .env_local api/.dev.vars .vault_pass.txt secrets.prod.yaml k8s/prod-secrets.yaml \
            terraform.tfvars.json secrets/db_password secrets/db.txt home/.kube/config id_rsa_work .env-prod.bak";
        let ordinary = ".env.example .env-sample .environment secrets.rs env.py id_rsa.pub secrets/vault.go \
            secrets/README secrets/package.json chart/templates/db/db-secret.yaml secrets.schema.json \
            .github/workflows/scan-secrets.yml secret-scanning.yml docs/secrets.md .kube/notes config";
        for (paths, expected) in
            [(unopened, (true, true)), (withheld, (true, false)), (ordinary, (false, false))]
        {
            for path in paths.split_whitespace() {
                let name = path.rsplit('/').next().unwrap();
                assert_eq!((is_secret_file(path), is_never_opened(name)), expected, "{path}");
            }
        }
    }
}
