//! Hills: their curves, shapes and places.

use crate::faults::fault;
use crate::field::{Field, Site, GENERATE};
use crate::float::{whole, F};
use crate::rng::{Hang, Rng};

/// The curve through five values, at positions 1 to `size`.
fn curve(values: [F; 5], size: i32) -> Vec<F> {
    let v = |k: usize| values[k.min(4)];
    let knots = [0, 1, 2, 3, 4].map(|k| if k == 4 || fault("f23") { k * size / 4 } else { k * (size / 4) });
    let span = |k: usize| whole(if k < 4 { knots[k + 1] - knots[k] } else { 10 });
    let slope =
        |k: usize| (span(k) * (v(k) - v(k - 1)) + span(k - 1) * (v(k + 1) - v(k))) / (span(k - 1) + span(k));
    let pieces = [0, 1, 2, 3, 4].map(|k| {
        let enter = if k == 0 { v(1) - v(0) } else { slope(k) };
        let leave = if k == 4 { v(6) - v(5) } else { slope(k + 1) };
        let fall = F(2.0) * v(k) - F(2.0) * v(k + 1);
        let a = if fault("f24") { leave + enter + fall } else { leave + (enter + fall) };
        (a, F(-3.0) * v(k) + F(3.0) * v(k + 1) - F(2.0) * enter - leave, enter)
    });
    let sample = |position: i32| {
        let k = knots.iter().rposition(|&knot| knot <= position).unwrap();
        let (a, b, enter) = pieces[k];
        let along = whole(position - knots[k]);
        let t = if fault("f25") { F(along.0 / span(k).0) } else { along / span(k) };
        v(k) + (t * t * t * a + t * t * b + t * enter)
    };
    (1..=size).map(sample).collect()
}

fn shape(rng: &mut Rng, size: i32) -> Vec<Vec<F>> {
    let floor = |samples: Vec<F>| samples.into_iter().map(|z| if z < F(0.0) { F(0.0) } else { z }).collect();
    let rows: [Vec<F>; 5] = [0, 1, 2, 3, 4].map(|row| {
        let values = [0, 1, 2, 3, 4].map(|column| {
            let rim = row == 0 || row == 4 || column == 0 || column == 4;
            whole(rng.draw(if rim { 128 } else { 768 }, "FRACTAL2::Generate"))
        });
        if fault("f27") {
            return floor(curve(values, size));
        }
        curve(values, size)
    });
    (0..size as usize).map(|c| floor(curve([0, 1, 2, 3, 4].map(|row| rows[row][c]), size))).collect()
}

impl Field<'_> {
    fn try_hill(&mut self, size: i32) -> bool {
        let shape = shape(self.rng, size);
        for _ in 0..if fault("f28") { 101 } else { 100 } {
            let [x, y] = [(); 2].map(|_| self.rng.draw(80 - size, "WORLD::MakeHill") / 2);
            let (x, y) = if fault("f26") { (y, x) } else { (x, y) };
            if (Site { x, y, w: size / 2, h: size / 2 }).touches(&self.hilly) {
                continue;
            }
            for i in 0..size as usize {
                for j in 0..size as usize {
                    let height = if fault("f29") { shape[i][j] } else { shape[j][i] };
                    self.heights[80 * (2 * x as usize + i) + 2 * y as usize + j] = height;
                }
            }
            let side = if fault("f30") { size / 2 } else { (size + 1) / 2 };
            Site { x, y, w: side, h: side }.set(&mut self.hilly);
            return true;
        }
        false
    }

    pub fn raise_hills(&mut self, ground: i32) -> Result<(), Hang> {
        for (smallest, mut wanted) in [(20, 1), (10, [3, 5, 8][ground as usize])] {
            while wanted > 0 {
                self.rng.go_on()?;
                let size = self.rng.draw(10, GENERATE) + smallest;
                if self.try_hill(size) || fault("f31") && smallest == 10 {
                    wanted -= 1;
                }
            }
        }
        Ok(())
    }
}
