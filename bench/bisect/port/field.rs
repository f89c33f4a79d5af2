//! A field's grids, and the steps that build it.

use crate::faults::fault;
use crate::float::{whole, F};
use crate::ground::{distance, Vector};
use crate::json::{Fields, Json};
use crate::rng::{Hang, Rng};

pub const GENERATE: &str = "WORLD::Generate";
pub const STORY_START: Vector = [F(24600.0), F(24600.0), F(0.0)];

/// A rectangle of chips.
#[derive(Clone, Copy)]
pub struct Site {
    pub x: i32,
    pub y: i32,
    pub w: i32,
    pub h: i32,
}

impl Site {
    fn chips(self) -> impl Iterator<Item = usize> {
        (self.x..self.x + self.w)
            .flat_map(move |x| (self.y..self.y + self.h).map(move |y| (40 * x + y) as usize))
    }

    pub fn touches(self, grid: &[u8]) -> bool {
        self.chips().any(|chip| grid[chip] != 0)
    }

    pub fn set(self, grid: &mut [u8]) {
        self.chips().for_each(|chip| grid[chip] = 1);
    }

    pub fn centre(self) -> Vector {
        let half = |size| if fault("f13") { whole(1200 * (size / 2)) } else { whole(600 * size) };
        [whole(1200 * self.x) + half(self.w), whole(1200 * self.y) + half(self.h), F(0.0)]
    }
}

pub struct Field<'a> {
    pub tables: &'a Json,
    pub rng: &'a mut Rng,
    pub field_type: i32,
    pub event: i32,
    pub heights: Vec<F>,
    pub frozen: Vec<F>,
    /// `check`, and `check2` directly after it.
    pub check: [u8; 3200],
    pub hidden: [u8; 1600],
    pub hilly: [u8; 1600],
    pub entrance: Vector,
    pub objects: Vec<[i64; 5]>,
    pub scenery: Vec<[i64; 7]>,
}

impl Field<'_> {
    pub fn level(&mut self, site: Site) {
        for x in 2 * site.x..2 * site.x + 3 * site.w {
            for y in 2 * site.y..2 * site.y + 3 * site.h {
                if !(fault("f14") && (x >= 80 || y >= 80)) {
                    self.heights[(80 * (x % 80) + y % 80) as usize] = F(0.0);
                }
            }
        }
    }

    fn lay_covers(&mut self, out: &mut Fields) {
        const COVER: &str = "WORLD::SetCover";
        let list = &self.tables["cover_meshes"];
        let (mut covers, mut meshes) = (Vec::new(), Vec::new());
        for chip in 0..1600 {
            if self.hidden[chip] != 0 || self.check[if fault("f15") { chip } else { 1600 + chip }] == 1 {
                continue;
            }
            covers.push([chip as i64 / 40, chip as i64 % 40, self.rng.draw(4, COVER) as i64]);
            meshes.push(list.at(self.rng.draw(list.len(), COVER)).text());
        }
        out.table("covers", ["chip_x", "chip_y", "quadrant"], &covers);
        out.list("covers.mesh", meshes);
    }

    fn find_start(&mut self, protect: bool) -> Result<Vector, Hang> {
        loop {
            let before = self.rng.count;
            for n in 0..1600 {
                let (x, y) = if fault("f16") { (n / 40, n % 40) } else { (n % 40, n / 40) };
                if fault("f17") && (x == 39 || y == 39) {
                    continue;
                }
                if [0, 1, 40, 41].iter().any(|step| self.check[(40 * x + y + step) as usize] != 0) {
                    continue;
                }
                let middle = [whole(600 + 1200 * x), whole(600 + 1200 * y), F(0.0)];
                let suits = !protect || distance(middle, self.entrance) > F(7000.0);
                if fault("f18") && !suits {
                    continue;
                }
                if self.rng.draw(100, GENERATE) >= 96 && suits {
                    return Ok(if self.event != 0 { STORY_START } else { middle });
                }
            }
            if self.rng.count == before {
                return Err(Hang);
            }
            self.rng.go_on()?;
        }
    }
}

pub fn init(params: &Json, rng: &mut Rng, out: &mut Fields) {
    let field_type = params["type"].int();
    let heavy = params["weather"].int() >= if fault("f19") { 5 } else { 4 };
    let mut steps = match field_type {
        0 => 112,
        5 | 6 if heavy => 1600,
        5 | 6 => 700,
        _ => 0,
    };
    if matches!(field_type, 2 | 3 | 5 | 6) && !(fault("f20") && steps != 0) {
        steps += 21;
    }
    for _ in 0..steps {
        rng.step("WORLD::Init");
    }
    out.int("init_draws", steps);
}

pub fn generate(tables: &Json, params: &Json, rng: &mut Rng, out: &mut Fields) -> Result<(), Hang> {
    init(params, rng, out);
    let mut heights = vec![F(0.0); 6400];
    for i in 0..6400 {
        heights[if fault("f21") { i % 80 * 80 + i / 80 } else { i }] =
            whole(rng.draw(64, "FIELD::MakeField"));
    }
    let mut field = Field {
        tables: tables["field_types"].at(params["type"].int()),
        rng,
        field_type: params["type"].int(),
        event: params["event"].int(),
        heights,
        frozen: Vec::new(),
        check: [0; 3200],
        hidden: [0; 1600],
        hilly: [0; 1600],
        entrance: [F(0.0); 3],
        objects: Vec::new(),
        scenery: Vec::new(),
    };
    if field.event != 0 {
        let around = Site { x: 19, y: 19, w: 3, h: 3 };
        around.set(&mut field.check);
        if !fault("f22") {
            around.set(&mut field.hilly);
        }
        field.level(Site { x: 20, y: 20, w: 1, h: 1 });
    }
    field.raise_hills(params["ground"].int())?;
    field.place_entrance()?;
    field.place_lake()?;
    field.frozen = field.heights.clone();
    field.place_objects(params["object"].int());
    field.lay_covers(out);
    let start = field.find_start(field.event != 0 && params["protect"].int() != 0)?;

    out.list("start", [start[0].bits(), start[1].bits()]);
    out.list("heights", field.heights.iter().map(|height| height.bits()));
    out.list("check", &field.check[..1600]);
    out.list("check2", &field.check[1600..]);
    out.list("check3", field.hidden);
    out.list("mnt", field.hilly);
    out.table("objects", ["kind", "row", "cell_x", "cell_y", "z"], &field.objects);
    field.scenery.sort_unstable();
    out.table("scenery", ["chip_x", "chip_y", "kind", "row", "cell_x", "cell_y", "z"], &field.scenery);
    field.rng.report(out);
    Ok(())
}
