//! For each way of writing an import, the outside package that it names, as far as its path can tell.

pub type PackageRule = fn(&str) -> Option<&str>;

pub fn unknown(_: &str) -> Option<&str> {
    None
}

/// `serde::Serialize`. A capital is a type in scope, whose variants are imported.
pub fn of_crate(import: &str) -> Option<&str> {
    import.split("::").next().filter(|name| name.starts_with(char::is_lowercase))
}

/// `flask.json`, `Ecto.Query` or `Illuminate\Support\Str`.
pub fn first_part(import: &str) -> Option<&str> {
    import.split(['.', '\\']).next()
}

/// As [`first_part`]. A path without a namespace is a file or a built-in class, and `App` is the project.
pub fn of_namespace(import: &str) -> Option<&str> {
    import.split_once('\\').map(|(vendor, _)| vendor).filter(|vendor| !["App", "Tests"].contains(vendor))
}

/// `github.com/go-chi/chi/v5`.
pub fn of_go_module(import: &str) -> Option<&str> {
    let is_version = |part: &str| part.starts_with('v') && part.len() <= 3;
    import.rsplit('/').find(|part| !is_version(part)).filter(|_| !import.contains("/internal/"))
}

/// `org.junit.Test` and `com.google.gson.Gson` begin with a domain; `okio.Buffer` does not.
pub fn of_jvm_package(import: &str) -> Option<&str> {
    let mut parts = import.split('.');
    let package = match parts.next()? {
        "com" => parts.nth(1),
        "android" | "androidx" | "dev" | "io" | "kotlinx" | "net" | "org" => parts.next(),
        first if first.len() == 2 => parts.next(),
        first => Some(first),
    };
    package.filter(|name| name.starts_with(char::is_lowercase))
}

/// `lodash/fp` or `@hono/zod-validator/types`.
pub fn of_path(import: &str) -> Option<&str> {
    let end = import.match_indices('/').nth(usize::from(import.starts_with('@')));
    Some(end.map_or(import, |(at, _)| &import[..at]))
}

/// `package:http/http.dart`.
pub fn of_dart_uri(import: &str) -> Option<&str> {
    import.strip_prefix("package:")?.split('/').next()
}
