//! The switch for the one fault of this run. The labels in ../faults.tsv are model-labelled. Its development
//! set is the first 22 names after Python's `random.Random(1).shuffle`.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

const COUNT: u32 = 66;
static CHOSEN: AtomicU32 = AtomicU32::new(0);

/// The name's bytes as one number, which is a constant wherever `fault` is inlined.
#[inline(always)]
fn key(name: &str) -> u32 {
    name.bytes().fold(0, |key, byte| key << 8 | byte as u32)
}

#[inline(always)]
pub fn fault(name: &str) -> bool {
    CHOSEN.load(Relaxed) == key(name)
}

pub fn switch_on(name: &str) -> Result<(), String> {
    if !(1..=COUNT).any(|number| name == format!("f{:02}", number)) {
        return Err(format!("no fault is called {}; the names are f01 to f{}", name, COUNT));
    }
    CHOSEN.store(key(name), Relaxed);
    Ok(())
}
