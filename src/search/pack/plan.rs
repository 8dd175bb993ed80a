//! Spends a budget on the passages that are likeliest to matter for their cost.

use std::ops::Range;

use super::excerpt::{Excerpt, GAP_COST, Lines, QUARTERS};
use crate::search::route::Explanation;

/// A head and a tail that are shorter than this tell a reader nothing.
const SMALLEST_CUT: usize = 200 * QUARTERS;
/// Of the room, what is kept back for signatures and for the routing lines of further files.
const SIGNATURE_PERCENT: usize = 2;
const FURTHER_PERCENT: usize = 3;
/// A pinned file that does not fit leaves this much of its share to the others.
const PIN_YIELD_PERCENT: usize = 30;

const ROUNDS: usize = 4;
/// Below 1, the best passages of the runners-up come before the dregs of the best file.
const HEDGE: f32 = 0.65;
/// For a pinned file that matches nothing.
const SLIMMEST_CHANCE: f32 = 1e-15;
/// More than any pack can use, and small enough to take percentages of.
const LARGEST_ROOM: usize = usize::MAX / 100;

pub struct Candidate {
    /// Its place among the router's sources.
    pub file: usize,
    pub lines: Lines,
    /// Its heading, fences and row in the table.
    pub overhead: usize,
    /// How likely it is that the task concerns this file; zero if nothing in it matches.
    pub chance: f32,
    pub pinned: bool,
    pub explanation: Explanation,
}

pub enum Choice<'a> {
    Left,
    Line,
    Text(Excerpt<'a>),
}

/// One passage, or for a file with no telling passage, the file.
struct Offer {
    candidate: usize,
    lines: Option<Range<usize>>,
    worth: f32,
}

struct Plan<'a> {
    candidates: &'a [Candidate],
    choices: Vec<Choice<'a>>,
    room: usize,
}

/// One choice for each of `candidates`, which come best first.
pub fn choose(candidates: &[Candidate], allowance: usize) -> Vec<Choice<'_>> {
    let choices = candidates.iter().map(|_| Choice::Left).collect();
    let mut plan = Plan { candidates, choices, room: allowance.min(LARGEST_ROOM) };
    plan.place_pins();
    let is_open = |at: &usize| !candidates[*at].pinned && candidates[*at].chance > 0.0;
    let matching: Vec<usize> = (0..candidates.len()).filter(is_open).collect();

    let (for_signatures, for_lines) =
        (plan.room * SIGNATURE_PERCENT / 100, plan.room * FURTHER_PERCENT / 100);
    plan.within(plan.room - for_signatures - for_lines, |plan| plan.spend_on(&matching));
    plan.within(for_lines, |plan| plan.mention_further(&matching));
    plan.within(for_signatures, Plan::sign_neighbours);
    plan.spend_on(&matching);
    (0..candidates.len()).for_each(|at| plan.enlarge(at));
    plan.choices
}

impl Candidate {
    fn passages(&self) -> impl Iterator<Item = (Range<usize>, f32)> {
        let passages = self.explanation.passages.iter();
        let ranges = passages.map(|passage| (self.lines.range(passage.start, passage.end), passage.chance));
        ranges.filter(|(lines, _)| !lines.is_empty())
    }
}

impl Plan<'_> {
    /// Runs `spend` with no more than `limit` of the room.
    fn within(&mut self, limit: usize, spend: impl FnOnce(&mut Self)) {
        let kept = self.room.saturating_sub(limit);
        self.room -= kept;
        spend(self);
        self.room += kept;
    }

    fn pay(&mut self, cost: usize) -> bool {
        self.room.checked_sub(cost).map(|room| self.room = room).is_some()
    }

    /// Smallest first, each within an equal share of what is left.
    fn place_pins(&mut self) {
        let mut pins: Vec<usize> =
            (0..self.candidates.len()).filter(|at| self.candidates[*at].pinned).collect();
        pins.sort_by_key(|at| self.candidates[*at].lines.whole_cost());
        for (placed, &at) in pins.iter().enumerate() {
            let share = self.room / (pins.len() - placed);
            let candidate = &self.candidates[at];
            if candidate.overhead + candidate.lines.whole_cost() <= share {
                self.take_file(at);
                continue;
            }
            let portion = (share * (100 - PIN_YIELD_PERCENT) / 100).max(SMALLEST_CUT + candidate.overhead);
            self.within(portion, |plan| match candidate.explanation.has_clue {
                true => plan.spend_on(&[at]),
                false => plan.take_file(at),
            });
        }
    }

    /// Spends the room on `from` in rounds, since each passage taken makes its neighbours cheaper.
    fn spend_on(&mut self, from: &[usize]) {
        let allowance = self.room;
        for round in (0..ROUNDS).rev() {
            let floor = if round == 0 { 0 } else { self.room / 2 };
            for (place, offer) in self.offers(from).into_iter().enumerate() {
                if self.room < floor {
                    break;
                }
                match offer.lines {
                    Some(lines) if place == 0 => {
                        self.take_passage(offer.candidate, self.trim(offer.candidate, lines))
                    }
                    Some(lines) => self.take_passage(offer.candidate, lines),
                    None => self.take_share(offer.candidate, allowance),
                }
            }
            for choice in &mut self.choices {
                if let Choice::Text(excerpt) = choice {
                    excerpt.close_small_gaps();
                }
            }
        }
    }

    /// What is not yet taken, worthiest first.
    fn offers(&self, from: &[usize]) -> Vec<Offer> {
        let mut offers = Vec::new();
        for &at in from {
            let (candidate, choice) = (&self.candidates[at], &self.choices[at]);
            let offer = |lines, chance: f32, price: usize| {
                let worth = candidate.chance.max(SLIMMEST_CHANCE).powf(HEDGE) * chance / (price + 1) as f32;
                Offer { candidate: at, lines, worth }
            };
            match (choice, candidate.explanation.has_clue) {
                (Choice::Left, true) => offers.extend(candidate.passages().map(|(lines, chance)| {
                    let price = candidate.overhead + candidate.lines.cost(lines.clone()) + GAP_COST;
                    offer(Some(lines), chance, price)
                })),
                (Choice::Text(excerpt), true) => {
                    let open = candidate.passages().filter(|(lines, _)| !excerpt.shows(lines.start));
                    offers.extend(
                        open.map(|(lines, chance)| offer(Some(lines.clone()), chance, excerpt.price(lines))),
                    );
                }
                (Choice::Left, false) => {
                    offers.push(offer(
                        None,
                        1.0,
                        candidate.overhead + candidate.lines.whole_cost().min(self.room),
                    ));
                }
                _ => {}
            }
        }
        offers.sort_by(|a, b| b.worth.total_cmp(&a.worth));
        // Whatever the sums say, the best file is in the pack.
        let best = from.first().filter(|at| matches!(self.choices[**at], Choice::Left));
        if let Some(place) = offers.iter().position(|offer| best == Some(&offer.candidate)) {
            offers[..=place].rotate_right(1);
        }
        offers
    }

    /// The start of a file's best passage is worth more than a lesser passage that fits whole.
    fn trim(&self, at: usize, lines: Range<usize>) -> Range<usize> {
        let Candidate { lines: text, overhead, .. } = &self.candidates[at];
        let reach = text.cost(0..lines.start) + self.room.saturating_sub(overhead + 2 * GAP_COST);
        match text.head_within(reach).min(lines.end) {
            end if end > lines.start && matches!(self.choices[at], Choice::Left) => lines.start..end,
            _ => lines,
        }
    }

    /// A file that has to be cut gets a part of `allowance` that follows its chance.
    fn take_share(&mut self, at: usize, allowance: usize) {
        let Candidate { lines, overhead, chance, .. } = &self.candidates[at];
        let deserved = ((allowance as f32 * chance) as usize).max(SMALLEST_CUT + overhead);
        let limit = if overhead + lines.whole_cost() <= self.room { self.room } else { deserved };
        self.within(limit, |plan| plan.take_file(at));
    }

    fn take_passage(&mut self, at: usize, lines: Range<usize>) {
        let candidate = &self.candidates[at];
        if let Choice::Text(excerpt) = &mut self.choices[at] {
            if let Some(room) = self.room.checked_sub(excerpt.price(lines.clone())) {
                excerpt.show(lines);
                self.room = room;
            }
        } else if candidate.overhead + candidate.lines.cost(lines.clone()) <= self.room {
            let mut excerpt = Excerpt::nothing(&candidate.lines);
            excerpt.show(lines);
            excerpt.close_small_gaps();
            if self.pay(candidate.overhead + excerpt.cost()) {
                self.choices[at] = Choice::Text(excerpt);
            }
        }
    }

    /// All of it if that fits, and else its head and tail.
    fn take_file(&mut self, at: usize) {
        let Candidate { lines, overhead, .. } = &self.candidates[at];
        if self.pay(overhead + lines.whole_cost()) {
            self.choices[at] = Choice::Text(Excerpt::whole(lines));
        } else if let Some(room) = self.room.checked_sub(*overhead).filter(|room| *room >= SMALLEST_CUT)
            && let Some(excerpt) = Excerpt::head_and_tail(lines, room)
            && self.pay(overhead + excerpt.cost())
        {
            self.choices[at] = Choice::Text(excerpt);
        }
    }

    /// Gives what is left to a file that has not had all that it could use.
    fn enlarge(&mut self, at: usize) {
        let candidate = &self.candidates[at];
        let spent = match &self.choices[at] {
            Choice::Text(excerpt) => candidate.overhead + excerpt.cost(),
            Choice::Line => line_cost(candidate),
            Choice::Left => 0,
        };
        let fits = candidate.overhead + candidate.lines.whole_cost() <= self.room + spent;
        if candidate.explanation.has_clue && spent > 0 && !fits {
            if candidate.pinned {
                self.spend_on(&[at]);
            }
            return;
        }
        let (before, room) = (std::mem::replace(&mut self.choices[at], Choice::Left), self.room);
        self.room += spent;
        self.take_file(at);
        if matches!(self.choices[at], Choice::Left) {
            (self.choices[at], self.room) = (before, room);
        }
    }

    fn mention_further(&mut self, matching: &[usize]) {
        for &at in matching {
            let candidate = &self.candidates[at];
            if !matches!(self.choices[at], Choice::Left) {
                continue;
            }
            if candidate.overhead + candidate.lines.whole_cost() <= line_cost(candidate) {
                self.take_file(at);
            } else if self.pay(line_cost(candidate)) {
                self.choices[at] = Choice::Line;
            } else {
                break;
            }
        }
    }

    /// First what encloses each excerpt, and then the symbols on either side, nearest first.
    fn sign_neighbours(&mut self) {
        let mut wanted = Vec::new();
        for (at, choice) in self.choices.iter().enumerate() {
            let (Choice::Text(excerpt), explanation) = (choice, &self.candidates[at].explanation) else {
                continue;
            };
            let first_line = |symbol: usize| explanation.symbols[symbol].start.saturating_sub(1);
            for (_, shown) in excerpt.runs().filter(|(shown, _)| *shown && explanation.has_clue) {
                let before = explanation.symbols.partition_point(|symbol| symbol.start <= shown.start);
                let after = explanation.symbols.partition_point(|symbol| symbol.start <= shown.end);
                let enclosing = (0..before).filter(|symbol| explanation.symbols[*symbol].end > shown.start);
                wanted.extend(enclosing.map(|symbol| (0, at, first_line(symbol))));
                let is_block =
                    |symbol: &usize| explanation.symbols[*symbol].end > explanation.symbols[*symbol].start;
                let earlier = (0..before).rev().filter(is_block).zip(1..4);
                let later = (after..explanation.symbols.len()).filter(is_block).zip(1..4);
                wanted.extend(
                    earlier.chain(later).map(|(symbol, distance)| (distance + at, at, first_line(symbol))),
                );
            }
        }
        wanted.sort_unstable();
        for (_, at, line) in wanted {
            if let Choice::Text(excerpt) = &mut self.choices[at] {
                self.room -= excerpt.sign(line, self.room);
            }
        }
    }
}

fn line_cost(candidate: &Candidate) -> usize {
    candidate.overhead + candidate.explanation.synopsis.chars().count() + GAP_COST
}
