//! Vectors, and the height of the ground at a point.

use crate::faults::fault;
use crate::field::Field;
use crate::float::{whole, F};

pub type Vector = [F; 3];

fn minus(p: Vector, q: Vector) -> Vector {
    [p[0] - q[0], p[1] - q[1], p[2] - q[2]]
}

fn dot(p: Vector, q: Vector) -> F {
    if fault("f44") {
        return p[0] * q[0] + (p[1] * q[1] + p[2] * q[2]);
    }
    p[0] * q[0] + p[1] * q[1] + p[2] * q[2]
}

fn cross(p: Vector, q: Vector) -> Vector {
    [p[1] * q[2] - q[1] * p[2], p[2] * q[0] - q[2] * p[0], p[0] * q[1] - q[0] * p[1]]
}

fn unit(p: Vector) -> Vector {
    let length = dot(p, p).sqrt();
    p.map(|part| if fault("f32") { part / length } else { part * (F(1.0) / length) })
}

/// Uses the C library's root, which rounds to nearest.
pub fn distance(p: Vector, q: Vector) -> F {
    F(dot(minus(p, q), minus(p, q)).0.sqrt())
}

fn hit([a, b, c]: [Vector; 3], u: F, v: F) -> Option<F> {
    let (top, bottom) = ([u, v, F(2500.0)], [u, v, F(-1200.0)]);
    let normal = unit(cross(minus(b, a), minus(c, b)));
    let down = unit(minus(bottom, top));
    let k = F(-1.0) * dot(normal, a);
    let (above, below, slant) = (k + dot(normal, top), k + dot(normal, bottom), dot(normal, down));
    let outside = |&(p, q): &(Vector, Vector)| dot(cross(minus(p, q), down), unit(minus(top, q))) < F(-0.001);
    if above < F(0.0) || below > F(0.0) || slant == F(0.0) || [(b, a), (c, b), (a, c)].iter().any(outside) {
        return None;
    }
    let fall = down[2] * (F(-1.0) * above);
    Some(F(2500.0) + if fault("f33") { fall / slant } else { fall * (F(1.0) / slant) })
}

impl Field<'_> {
    pub fn ground_height(&self, point: Vector) -> F {
        let [x, y, _] = point.map(|part| (part / F(600.0)).0 as i32);
        if self.hidden[(40 * (x / 2) + y / 2) as usize] != 0 {
            return F(-500.0);
        }
        let heights = if fault("f34") { &self.frozen } else { &self.heights };
        let corner = |(i, j): (i32, i32)| {
            [whole(600 * i), whole(600 * j), heights[(80 * ((x + i) % 80) + (y + j) % 80) as usize]]
        };
        let [u, v, _] = point.map(|part| F(part.0 % 600.0));
        let triangles = [[(0, 1), (0, 0), (1, 1)], [(1, 0), (1, 1), (0, 0)]];
        triangles.iter().find_map(|corners| hit(corners.map(corner), u, v)).unwrap_or(F(-1.0))
    }
}
