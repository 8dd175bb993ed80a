//! Spends a budget on the stretches that are likeliest to matter for their cost.

use std::ops::Range;

use super::excerpt::{Excerpt, GAP_COST, Lines, QUARTERS};
use super::stretches::{Function, Stretch};
use crate::search::route::Explanation;

/// A head and a tail that are shorter than this tell a reader nothing.
const SMALLEST_CUT: usize = 200 * QUARTERS;
/// Of the room, what is kept back for signatures and for the routing lines of further files.
const SIGNATURE_PERCENT: usize = 2;
const FURTHER_PERCENT: usize = 3;
/// A pinned file that does not fit leaves this much of its share to the others.
const PIN_YIELD_PERCENT: usize = 30;

const ROUNDS: usize = 6;
/// A function with this share of all the odds is taken whole, if it needs at most so many times that share
/// of the room.
const LEADING_SHARE: f32 = 0.15;
const LEADING_ALLOWANCE: f32 = 3.0;
/// A function of which this much is taken is finished, since a reader would have to ask for the rest.
const NEARLY_WHOLE_PERCENT: usize = 75;
/// The second file's best stretch is taken whatever its odds, if it needs at most this much of the room.
const RUNNER_UP_PERCENT: usize = 20;
/// More than any pack can use, and small enough to take percentages of.
const LARGEST_ROOM: usize = usize::MAX / 100;

pub struct Candidate {
    /// Its place among the router's sources.
    pub file: usize,
    pub lines: Lines,
    pub stretches: Vec<Stretch>,
    /// Its heading, fences and row in the table.
    pub overhead: usize,
    /// How likely it is that the task concerns this file; zero if nothing in it matches.
    pub chance: f32,
    pub pinned: bool,
    pub explanation: Explanation,
}

pub enum Inclusion<'a> {
    Left,
    Line,
    Text(Excerpt<'a>),
}

/// One stretch, or for a file with no telling passage, the file.
struct Offer<'a> {
    candidate: usize,
    stretch: Option<&'a Stretch>,
    worth: f32,
}

struct Plan<'a> {
    candidates: &'a [Candidate],
    choices: Vec<Inclusion<'a>>,
    /// The room at the start.
    allowance: usize,
    room: usize,
}

/// One choice for each of `candidates`, which come best first.
pub fn choose(candidates: &[Candidate], allowance: usize) -> Vec<Inclusion<'_>> {
    let choices = candidates.iter().map(|_| Inclusion::Left).collect();
    let allowance = allowance.min(LARGEST_ROOM);
    let mut plan = Plan { candidates, choices, allowance, room: allowance };
    plan.place_pins();
    let is_open = |at: &usize| !candidates[*at].pinned && candidates[*at].chance > 0.0;
    let matching: Vec<usize> = (0..candidates.len()).filter(is_open).collect();

    let (for_signatures, for_lines) =
        (plan.room * SIGNATURE_PERCENT / 100, plan.room * FURTHER_PERCENT / 100);
    plan.within(plan.room - for_signatures - for_lines, |plan| {
        plan.take_leading_functions(&matching);
        plan.take_leaders(&matching);
        plan.spend_on(&matching);
    });
    plan.within(for_lines, |plan| plan.mention_further(&matching));
    plan.within(for_signatures, Plan::sign_neighbours);
    plan.spend_on(&matching);
    (0..candidates.len()).for_each(|at| plan.enlarge(at));
    plan.choices
}

impl Candidate {
    fn odds(&self) -> f32 {
        self.stretches.iter().map(|stretch| stretch.odds).sum()
    }

    /// Each function with its odds.
    fn functions(&self) -> impl Iterator<Item = (&Function, f32)> {
        let parts = self.stretches.chunk_by(|a, b| a.function == b.function);
        parts.filter_map(|parts| Some((parts[0].function.as_ref()?, parts.iter().map(|it| it.odds).sum())))
    }
}

impl<'a> Plan<'a> {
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
            self.within(portion, |plan| {
                if candidate.explanation.has_clue {
                    plan.take_leading_functions(&[at]);
                    plan.take_leaders(&[at]);
                    plan.spend_on(&[at]);
                } else {
                    plan.take_file(at)
                }
            });
        }
    }

    /// The function that a task is about must not stop halfway.
    fn take_leading_functions(&mut self, from: &[usize]) {
        let (candidates, allowance) = (self.candidates, self.room as f32);
        let total: f32 = from.iter().map(|at| candidates[*at].odds()).sum();
        for &at in from.iter().filter(|at| candidates[**at].explanation.has_clue) {
            for (function, odds) in
                candidates[at].functions().filter(|(_, odds)| *odds > LEADING_SHARE * total)
            {
                // The best file's turn comes first, whatever the sums say.
                if at != from[0] {
                    self.take_leaders(&from[..1]);
                }
                let limit = (allowance * LEADING_ALLOWANCE * odds / total) as usize;
                self.within(limit, |plan| _ = plan.take_lines(at, function.lines.clone(), None));
            }
        }
    }

    /// Whatever the sums say, the best two files have code in the pack.
    fn take_leaders(&mut self, from: &[usize]) {
        let for_runner_up = self.allowance * RUNNER_UP_PERCENT / 100;
        for (place, &at) in from.iter().take(2).enumerate() {
            if !matches!(self.choices[at], Inclusion::Left) {
                continue;
            }
            let limit = if place == 0 { self.room } else { for_runner_up };
            let Some(best) = self.offers(&[at]).into_iter().next() else { continue };
            self.within(limit, |plan| match best.stretch {
                Some(stretch) => plan.take_start(at, stretch),
                None => {
                    let kept = from.get(place + 1).and_then(|next| plan.price_of_best(*next));
                    let kept = kept.filter(|price| *price <= for_runner_up).unwrap_or(0);
                    plan.take_share(at, plan.room.saturating_sub(kept));
                }
            });
        }
    }

    /// Of a file's worthiest stretch, if the task tells any from the others.
    fn price_of_best(&self, at: usize) -> Option<usize> {
        self.price(at, self.offers(&[at]).first()?.stretch?)
    }

    /// The start of a file's best stretch is worth more than a lesser stretch that fits whole.
    fn take_start(&mut self, at: usize, Stretch { lines, function, .. }: &Stretch) {
        if self.take_lines(at, lines.clone(), function.as_ref()) {
            return;
        }
        let Candidate { lines: text, overhead, .. } = &self.candidates[at];
        let signature = function.as_ref().filter(|it| it.signature < lines.start);
        let extras = overhead + 2 * GAP_COST + signature.map_or(0, |it| text.signature_cost(it.signature));
        let end = text.head_within(text.cost(0..lines.start) + self.room.saturating_sub(extras));
        if end > lines.start {
            self.take_lines(at, lines.start..end.min(lines.end), signature);
        }
    }

    /// Spends the room on `from` in rounds, since each stretch taken makes its neighbours cheaper.
    fn spend_on(&mut self, from: &[usize]) {
        let allowance = self.room;
        for round in (0..ROUNDS).rev() {
            let floor = if round == 0 { 0 } else { self.room / 2 };
            for Offer { candidate, stretch, .. } in self.offers(from) {
                if self.room < floor {
                    break;
                }
                match stretch {
                    Some(stretch) => self.take_stretch(candidate, stretch),
                    None => self.take_share(candidate, allowance),
                }
            }
        }
    }

    /// What is not yet taken, worthiest first.
    fn offers(&self, from: &[usize]) -> Vec<Offer<'a>> {
        let (candidates, mut offers) = (self.candidates, Vec::new());
        for &at in from {
            let candidate = &candidates[at];
            let offer = |stretch: &'a Stretch| {
                let worth = stretch.odds / (self.price(at, stretch)? + 1) as f32;
                Some(Offer { candidate: at, stretch: Some(stretch), worth })
            };
            if candidate.explanation.has_clue {
                offers.extend(candidate.stretches.iter().filter_map(offer));
            } else if matches!(self.choices[at], Inclusion::Left) {
                let price = candidate.overhead + candidate.lines.whole_cost();
                offers.push(Offer { candidate: at, stretch: None, worth: candidate.odds() / price as f32 });
            }
        }
        offers.sort_by(|a, b| b.worth.total_cmp(&a.worth));
        offers
    }

    /// About what a stretch would add. `None` if it is taken, or its file has a routing line.
    fn price(&self, at: usize, Stretch { lines, .. }: &Stretch) -> Option<usize> {
        let candidate = &self.candidates[at];
        match &self.choices[at] {
            Inclusion::Left => Some(candidate.overhead + candidate.lines.cost(lines.clone()) + GAP_COST),
            Inclusion::Text(excerpt) => (!excerpt.shows(lines.end - 1)).then(|| excerpt.price(lines.clone())),
            Inclusion::Line => None,
        }
    }

    fn take_stretch(&mut self, at: usize, stretch: &Stretch) {
        let is_affordable = self.price(at, stretch).is_some_and(|price| price <= self.room);
        if !is_affordable || !self.take_lines(at, stretch.lines.clone(), stretch.function.as_ref()) {
            return;
        }
        let (Some(Function { lines, .. }), Inclusion::Text(excerpt)) = (&stretch.function, &self.choices[at])
        else {
            return;
        };
        let whole = self.candidates[at].lines.cost(lines.clone());
        let nearly_whole = whole * NEARLY_WHOLE_PERCENT / 100..whole;
        if whole <= self.allowance && nearly_whole.contains(&excerpt.shown_cost(lines.clone())) {
            self.take_lines(at, lines.clone(), None);
        }
    }

    /// A part of a function never comes without its signature. False if there is no room.
    fn take_lines(&mut self, at: usize, lines: Range<usize>, function: Option<&Function>) -> bool {
        let candidate = &self.candidates[at];
        let mut new = None;
        let (excerpt, opening) = match &mut self.choices[at] {
            Inclusion::Text(excerpt) => (excerpt, 0),
            _ => (new.insert(Excerpt::nothing(&candidate.lines)), candidate.overhead + GAP_COST),
        };
        let lines = excerpt.with_small_gaps(lines);
        let signature =
            function.map(|it| it.signature).filter(|it| !lines.contains(it) && excerpt.omits(*it));
        let signing = signature.map_or(0, |line| candidate.lines.signature_cost(line));
        let price = opening + excerpt.price(lines.clone()) + signing;
        let Some(room) = self.room.checked_sub(price) else { return false };
        excerpt.show(lines);
        if let Some(line) = signature {
            excerpt.sign(line, usize::MAX);
        }
        if let Some(excerpt) = new {
            self.choices[at] = Inclusion::Text(excerpt);
        }
        self.room = room;
        true
    }

    /// A file that has to be cut gets a part of `allowance` that follows its chance.
    fn take_share(&mut self, at: usize, allowance: usize) {
        let Candidate { lines, overhead, chance, .. } = &self.candidates[at];
        let deserved = ((allowance as f32 * chance) as usize).max(SMALLEST_CUT + overhead);
        let limit = if overhead + lines.whole_cost() <= self.room { self.room } else { deserved };
        self.within(limit, |plan| plan.take_file(at));
    }

    /// All of it if that fits, and else its head and tail.
    fn take_file(&mut self, at: usize) {
        let Candidate { lines, overhead, .. } = &self.candidates[at];
        if self.pay(overhead + lines.whole_cost()) {
            self.choices[at] = Inclusion::Text(Excerpt::whole(lines));
        } else if let Some(room) = self.room.checked_sub(*overhead).filter(|room| *room >= SMALLEST_CUT)
            && let Some(excerpt) = Excerpt::head_and_tail(lines, room)
            && self.pay(overhead + excerpt.cost())
        {
            self.choices[at] = Inclusion::Text(excerpt);
        }
    }

    /// Gives what is left to a file that has not had all that it could use.
    fn enlarge(&mut self, at: usize) {
        let candidate = &self.candidates[at];
        let spent = match &self.choices[at] {
            Inclusion::Text(excerpt) => candidate.overhead + excerpt.cost(),
            Inclusion::Line => line_cost(candidate),
            Inclusion::Left => 0,
        };
        let fits = candidate.overhead + candidate.lines.whole_cost() <= self.room + spent;
        if candidate.explanation.has_clue && spent > 0 && !fits {
            if candidate.pinned {
                self.spend_on(&[at]);
            }
            return;
        }
        let (before, room) = (std::mem::replace(&mut self.choices[at], Inclusion::Left), self.room);
        self.room += spent;
        self.take_file(at);
        if matches!(self.choices[at], Inclusion::Left) {
            (self.choices[at], self.room) = (before, room);
        }
    }

    fn mention_further(&mut self, matching: &[usize]) {
        for &at in matching {
            let candidate = &self.candidates[at];
            if !matches!(self.choices[at], Inclusion::Left) {
                continue;
            }
            if candidate.overhead + candidate.lines.whole_cost() <= line_cost(candidate) {
                self.take_file(at);
            } else if self.pay(line_cost(candidate)) {
                self.choices[at] = Inclusion::Line;
            } else {
                break;
            }
        }
    }

    /// First what encloses each excerpt, and then the symbols on either side, nearest first.
    fn sign_neighbours(&mut self) {
        let mut wanted = Vec::new();
        for (at, choice) in self.choices.iter().enumerate() {
            let (Inclusion::Text(excerpt), explanation) = (choice, &self.candidates[at].explanation) else {
                continue;
            };
            let first_line = |symbol: usize| explanation.symbols[symbol].line.saturating_sub(1);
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
            if let Inclusion::Text(excerpt) = &mut self.choices[at] {
                self.room -= excerpt.sign(line, self.room);
            }
        }
    }
}

fn line_cost(candidate: &Candidate) -> usize {
    candidate.overhead + candidate.explanation.synopsis.chars().count() + GAP_COST
}
