//! A token budget, as people type it.

/// Takes `8000`, `8,000`, `8_000` and `8k`.
pub fn parse(typed: &str) -> Result<usize, &'static str> {
    let typed = typed.trim().replace('_', "");
    let (number, scale) = typed.strip_suffix(['k', 'K']).map_or((&*typed, 1), |thousands| (thousands, 1000));
    // Anywhere else a comma is likely to be a decimal point.
    let groups_thousands = number.split(',').skip(1).all(|group| group.len() == 3);
    let tokens = number.replace(',', "").parse::<usize>().ok().and_then(|number| number.checked_mul(scale));
    tokens
        .filter(|tokens| *tokens > 0 && groups_thousands)
        .ok_or("give a whole number above 0, such as 8000 or 32k")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_budget_is_whole_and_above_zero() {
        assert_eq!([" 8000", "8,000", "8_000", "8k", "8K"].map(parse), [Ok(8000); 5]);
        for typed in ["", "0", "0k", "-5", "k", "1.5k", "1,5k", "many", "18446744073709551615k"] {
            assert!(parse(typed).is_err(), "{typed}");
        }
    }
}
