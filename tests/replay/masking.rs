//! Counts the lines that `show` gives otherwise than the file has them.

use crate::Pinned;
use crate::checkout::Checkout;
use crate::shown::show_all;

const TUNED_ON: [(&str, &str); 13] = [
    ("laravel/framework", "bd71b45fbb"),
    ("BookStackApp/BookStack", "6f1c54d018"),
    ("nextauthjs/next-auth", "a1a16a5a77"),
    ("caddyserver/caddy", "0cf03d32f7"),
    ("docker/awesome-compose", "18f59bdb09"),
    ("honojs/hono", "28a9c12891"),
    ("BurntSushi/ripgrep", "3fce3b5bb0"),
    ("dotnet/eShop", "5624ad564d"),
    ("google/gson", "9835b6f901"),
    ("pallets/flask", "2ac89889f4"),
    ("spring-projects/spring-petclinic", "edf4db28af"),
    ("kubernetes/examples", "279e8e4fe3"),
    ("heartcombo/devise", "7ca7ed9c17"),
];
/// Move a repository to the other set once the filter is adjusted on it.
const HELD_OUT: [(&str, &str); 4] = [
    ("dani-garcia/vaultwarden", "46d71107f5"),
    ("fastapi/full-stack-fastapi-template", "68adb40d37"),
    ("ansible/ansible-examples", "b50586543c"),
    ("goharbor/harbor-helm", "70564d52f0"),
];

pub fn measure(open: impl Fn(Pinned) -> Checkout, lists: bool) {
    // Every name ends with the empty extension.
    let open = |(repository, commit)| open(Pinned::new(repository, commit, ""));
    let sets = [("tuned on", Vec::from(TUNED_ON.map(open))), ("held out", Vec::from(HELD_OUT.map(open)))];
    for (set, checkouts) in sets {
        let (mut all_lines, mut all_masked) = (0, 0);
        for checkout in checkouts {
            let (lines, masked) = count(&checkout, lists);
            print_row(checkout.pinned.repository, lines, masked);
            all_lines += lines;
            all_masked += masked;
        }
        print_row(set, all_lines, all_masked);
    }
}

/// Gives all lines, and the masked ones.
fn count(checkout: &Checkout, lists: bool) -> (usize, usize) {
    let (mut lines, mut masked) = (0, 0);
    for shown in show_all(checkout, &[], &checkout.unpack()) {
        let Some(real) = checkout.read(&shown.path) else { continue };
        lines += real.lines().count();
        if !shown.masked {
            continue;
        }
        let pairs = real.trim_start_matches('\u{feff}').lines().zip(shown.text.lines());
        for ((_, changed), line) in pairs.zip(1..).filter(|((real, shown), _)| real != shown) {
            masked += 1;
            if lists {
                println!("  {}\n    as {:.160}", checkout.quote(&shown.path, line), changed.trim());
            }
        }
    }
    (lines, masked)
}

fn print_row(label: &str, lines: usize, masked: usize) {
    println!(
        "{label:36} {lines} lines, {masked} masked, {:.0} in a million",
        1e6 * masked as f64 / lines as f64
    );
}
