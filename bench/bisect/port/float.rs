//! The EE's floats in the `manual` model, without overflow, which the generators never reach.

use std::ops::{Add, Div, Mul, Sub};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct F(pub f32);

pub fn whole(number: i32) -> F {
    truncate(number as f64)
}

fn truncate(exact: f64) -> F {
    let cut = f64::from_bits(exact.to_bits() & !0x1FFF_FFFF) as f32;
    F(if cut.abs() < f32::MIN_POSITIVE { 0f32.copysign(cut) } else { cut })
}

impl F {
    pub fn sqrt(self) -> F {
        truncate((self.0.abs() as f64).sqrt())
    }

    pub fn bits(self) -> i64 {
        self.0.to_bits() as i64
    }
}

impl Add for F {
    type Output = F;
    fn add(self, other: F) -> F {
        let (a, b) = (self.0 as f64, other.0 as f64);
        let sum = a + b;
        // If the double was rounded away from zero, step back before truncating.
        let lost = if a.abs() >= b.abs() { b - (sum - a) } else { a - (sum - b) };
        truncate(f64::from_bits(sum.to_bits() - (lost * sum < 0.0) as u64))
    }
}

impl Sub for F {
    type Output = F;
    fn sub(self, other: F) -> F {
        self + F(-other.0)
    }
}

impl Mul for F {
    type Output = F;
    fn mul(self, other: F) -> F {
        truncate(self.0 as f64 * other.0 as f64)
    }
}

impl Div for F {
    type Output = F;
    fn div(self, other: F) -> F {
        truncate(self.0 as f64 / other.0 as f64)
    }
}
