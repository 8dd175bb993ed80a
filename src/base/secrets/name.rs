//! How strongly a name says that its value is a credential.

use super::catalog::CATALOG;

/// The stronger it is, the less a value has to look like a credential.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Suspicion {
    /// `key`: only a generated value counts.
    Faint,
    /// `token`: so does a mix of letters and digits.
    Fair,
    /// `password`: so does a plain word, though not a label, a type or a message's key.
    Strong,
    /// `DB_PASSWORD`, or the password's place in a URL: so do those.
    Certain,
}

/// `None` for a name such as `token_url` or `public_key`.
pub fn suspicion(name: &str) -> Option<Suspicion> {
    let known = &CATALOG.names;
    let whole = folded(name);
    let letters = known.variants.strip_from(&whole).unwrap_or(&whole);
    if is_harmless(letters) {
        return None;
    }
    let is_owned = |qualifier: &str| known.owners.ends(qualifier);
    let suspicion = if let Some(qualifier) = known.passwords.strip_from(letters) {
        if is_owned(qualifier) {
            Suspicion::Certain
        } else if known.actions.ends(qualifier) {
            Suspicion::Faint
        } else if is_shouted(name) && !known.passwords.has(&whole) {
            Suspicion::Certain
        } else {
            Suspicion::Strong
        }
    } else if letters.strip_suffix("pass").or(letters.strip_suffix("pw")).is_some_and(is_owned) {
        Suspicion::Certain
    } else if known.tokens.ends(letters) {
        Suspicion::Fair
    } else if known.stems.ends(letters) || holds_strong_word(letters) {
        Suspicion::Faint
    } else {
        return None;
    };
    Some(suspicion)
}

/// Whether it names what is about a credential, or is no secret.
pub fn is_harmless(name: &str) -> bool {
    let letters = folded(name);
    CATALOG.names.harmless.ends(&letters) && !letters.ends_with("sessionid")
}

/// Whether hexadecimal digits under a faint name are a key, as in `MAILER_KEY`, and not a checksum or an id.
pub fn takes_hex(name: &str) -> bool {
    is_shouted(name) || holds_strong_word(&folded(name))
}

fn holds_strong_word(letters: &str) -> bool {
    CATALOG.names.passwords.iter().chain(["token"]).any(|word| letters.contains(word))
}

/// Written as an environment variable is.
pub fn is_shouted(name: &str) -> bool {
    !name.contains(char::is_lowercase)
}

/// Its letters alone, in lower case.
pub fn folded(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphabetic).map(|letter| letter.to_ascii_lowercase()).collect()
}
