//! The game's random numbers.

use crate::{faults::fault, json::Fields};
use std::fmt::{Display, Write};

/// The original would never return.
pub struct Hang;

const DRAW_LIMIT: u32 = 1 << 20;

pub struct Rng {
    pub seed: u32,
    pub count: u32,
    pub log: Option<String>,
}

impl Rng {
    pub fn new(seed: u32, trace: bool) -> Rng {
        Rng { seed, count: 0, log: trace.then(String::new) }
    }

    fn advance(&mut self, bound: impl Display, function: &str) -> u32 {
        if let Some(log) = &mut self.log {
            write!(log, "[{},\"{}\"],", bound, function).unwrap();
        }
        self.count += 1;
        let wide = 109 * self.seed as u64 + 1021;
        let next = if fault("f04") { wide } else { wide & 0xFFFF_FFFF };
        self.seed = if fault("f01") { next } else { next % 0xFFFF_FFFE } as u32;
        self.seed
    }

    pub fn step(&mut self, function: &str) -> u32 {
        self.advance("null", function)
    }

    pub fn draw(&mut self, bound: i32, function: &str) -> i32 {
        if fault("f02") && bound <= 1 {
            return 0;
        }
        let state = self.advance(bound, function);
        if fault("f03") {
            return (state as i32).rem_euclid(bound);
        }
        (state % bound as u32) as i32
    }

    /// For loops that the game repeats without limit.
    pub fn go_on(&self) -> Result<(), Hang> {
        (self.count < DRAW_LIMIT).then_some(()).ok_or(Hang)
    }

    pub fn report(&self, out: &mut Fields) {
        out.int("rng.seed", self.seed);
        out.int("rng.count", self.count);
    }
}
