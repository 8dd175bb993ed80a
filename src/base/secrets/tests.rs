use proptest::prelude::*;

use super::*;

/// Random to the filter, and plainly made up to a reader.
const MADE_UP: &str = "F4k3N0tR3aL0nLy4T3sT1nG9";

/// Each case of the table: its path, its text, and that text as it should be masked.
fn cases() -> impl Iterator<Item = (&'static str, String, String)> {
    let rows = include_str!("shapes.cases").lines().filter(|row| !row.is_empty() && !row.starts_with('#'));
    rows.map(|row| {
        let (path, marked) = row.split_once(' ').unwrap();
        let marked = marked.replace('⏎', "\n").replace('§', MADE_UP);
        let pieces = marked.split(['«', '»']).enumerate();
        let masked = pieces.map(|(at, piece)| if at % 2 == 0 { piece } else { MASK }).collect();
        (path, marked.replace(['«', '»'], ""), masked)
    })
}

#[test]
fn each_shape_is_masked_as_the_table_says() {
    let mut wrong = Vec::new();
    for (path, text, expected) in cases() {
        for end in ["", "\n"] {
            let text = format!("{text}{end}");
            let masked = if path == "-" { mask_with_entropy(None, &text) } else { mask_file(path, &text) };
            if masked != format!("{expected}{end}") {
                wrong.push(format!("{path} {masked:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn masking_twice_changes_nothing() {
    for (path, _, masked) in cases() {
        assert!(matches!(mask_file(path, &masked), Cow::Borrowed(_)), "{masked}");
    }
}

#[test]
fn a_random_string_is_masked_only_on_request() {
    assert_eq!((mask(MADE_UP), mask_with_entropy(None, MADE_UP)), (MADE_UP.into(), MASK.into()));
}

#[test]
fn a_long_value_is_masked_to_its_end() {
    let long = MADE_UP.repeat(100);
    for shape in
        ["token = \"§\";", "?token=§ next", "ghp_§ next", "<password>§</password>", "eyJmYWtlIjoxfQ.§.§ next"]
    {
        let masked = mask(&shape.replace('§', &long)).into_owned();
        assert!(masked.contains(MASK) && masked.len() < 40, "{shape}");
    }
}

#[test]
fn generated_values_are_rarely_missed() {
    let mut generator = fastrand::Rng::with_seed(1);
    for (shape, length, most_missed) in
        [("ghp_§", 36, 0), ("password = \"§\"", 12, 10), ("token = \"§\"", 24, 10), ("key = \"§\"", 32, 20)]
    {
        let mut is_missed = || {
            let value: String = (0..length).map(|_| generator.alphanumeric()).collect();
            mask(&shape.replace('§', &value)).contains(&value)
        };
        let missed = (0..2000).filter(|_| is_missed()).count();
        assert!(missed <= most_missed, "{shape}: {missed} of 2,000");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_splice_of_shapes_keeps_its_lines(cuts in prop::collection::vec(any::<(usize, usize, usize)>(), 1..12)) {
        static TEXTS: std::sync::LazyLock<Vec<Vec<char>>> =
            std::sync::LazyLock::new(|| cases().map(|(_, text, _)| format!("{text}é\n").chars().collect()).collect());
        let mut text = String::new();
        for (case, skip, take) in cuts {
            let chars = &TEXTS[case % TEXTS.len()];
            text.extend(chars.iter().skip(skip % chars.len() / 2).take(take % 80));
        }
        for path in ["a.py", "a.yaml", "a.sh", "a.md"] {
            prop_assert_eq!(mask_file(path, &text).matches('\n').count(), text.matches('\n').count());
        }
    }
}
