//! What stands on a field: the entrance, the lake and the scattered objects.

use crate::faults::fault;
use crate::field::{Field, Site, STORY_START};
use crate::float::{whole, F};
use crate::ground::distance;
use crate::json::Json;
use crate::rng::Hang;

const LEVELS: i32 = 2;
const LAKE_PIECE: i32 = 4;
const NEEDS_EVEN: i32 = 8;
const TREES: &str = "WORLD::SetTreeObject";

fn size(row: &Json) -> (i32, i32) {
    (row["width"].int(), row["height"].int())
}

impl Field<'_> {
    fn draw_site(&mut self, (w, h): (i32, i32), function: &str) -> Site {
        Site { x: self.rng.draw(40 - w, function), y: self.rng.draw(40 - h, function), w, h }
    }

    fn is_open(&self, site: Site) -> bool {
        !site.touches(&self.hilly) && !site.touches(&self.check)
    }

    fn is_even(&self, site: Site) -> bool {
        let past = if fault("f35") { 0 } else { 1 };
        let (mut lowest, mut highest) = (f32::MAX, f32::MIN);
        for x in 2 * site.x..2 * (site.x + site.w) + past {
            for y in 2 * site.y..2 * (site.y + site.h) + past {
                let F(height) = self.frozen[(80 * x + y) as usize];
                (lowest, highest) = (lowest.min(height), highest.max(height));
            }
        }
        F(highest) - F(lowest) <= F(64.0)
    }

    fn level_and_hide(&mut self, site: Site) {
        self.level(site);
        site.set(&mut self.hidden);
    }

    fn record(&mut self, kind: i64, row: i32, site: Site, z: F) {
        site.set(&mut self.check);
        let [x, y, _] = site.centre().map(|part| (part / F(600.0)).0 as i64);
        match kind {
            3 | 4 => self.scenery.push([site.x as i64, site.y as i64, kind, row as i64, x, y, z.bits()]),
            _ => self.objects.push([kind, row as i64, x, y, z.bits()]),
        }
    }

    pub fn place_entrance(&mut self) -> Result<(), Hang> {
        let none = matches!(self.event, 28 | 39..=42 | 53..=57 | 78..=82 | 109..=113);
        if none && !(fault("f36") && self.event == 82) {
            return Ok(());
        }
        let row = self.tables["entrance"].at(0);
        let wants_near = self.event == 14 && !fault("f37");
        loop {
            self.rng.go_on()?;
            let site = self.draw_site(size(row), "WORLD::SetDungeonEnter");
            let near = distance(STORY_START, site.centre()) < F(8000.0);
            if self.is_open(site) && (self.event == 0 || near == wants_near) {
                if row["flags"].int() & LEVELS != 0 {
                    self.level_and_hide(site);
                }
                self.entrance = site.centre();
                self.record(0, 0, site, F(0.0));
                return Ok(());
            }
        }
    }

    pub fn place_lake(&mut self) -> Result<(), Hang> {
        const LAKE: &str = "WORLD::SetLake";
        if !matches!(self.field_type, 2 | 3 | 8 | 9 | 10) {
            return Ok(());
        }
        let rows = &self.tables["lake"];
        let mut row = self.rng.draw(rows.len(), LAKE);
        let mut shore = self.draw_site((3, 3), LAKE);
        while !self.is_open(shore) {
            self.rng.go_on()?;
            if fault("f38") {
                row = self.rng.draw(rows.len(), LAKE);
            }
            shore = self.draw_site((3, 3), LAKE);
        }
        let middle = Site { x: shore.x + 1, y: shore.y + 1, w: 1, h: 1 };
        (if fault("f39") { shore } else { middle }).set(&mut self.hidden);
        self.level(shore);
        shore.set(&mut self.check);
        let (w, h) = size(rows.at(row));
        self.record(7, row, Site { w, h, ..middle }, F(0.0));
        Ok(())
    }

    fn scatter(&mut self, kind: i64, table: &str, count: i32, function: &str) {
        let rows = &self.tables[table];
        let mut failures = 0;
        for _ in 0..count + (fault("f12") && kind == 1) as i32 {
            if fault("f40") && kind == 3 {
                failures = 0;
            }
            let row = self.rng.draw(rows.len(), function);
            let flags = rows.at(row)["flags"].int();
            let site = loop {
                let site = self.draw_site(size(rows.at(row)), function);
                let suits = if flags & (LEVELS | LAKE_PIECE) != 0 {
                    self.is_open(site)
                } else if flags & NEEDS_EVEN != 0 {
                    self.is_open(site) && self.is_even(site)
                } else {
                    !site.touches(&self.check) && !(fault("f41") && site.touches(&self.hilly))
                };
                if suits {
                    break site;
                }
                failures += 1;
                if failures == 300 {
                    return;
                }
            };
            let levels = flags & LEVELS != 0 || kind == 2 && flags & LAKE_PIECE != 0 && !fault("f42");
            if levels {
                self.level_and_hide(site);
            }
            self.record(kind, row, site, if levels { F(0.0) } else { self.ground_height(site.centre()) });
        }
    }

    fn lay_tree_rows(&mut self, count: i32) {
        let mut failures = 0;
        for _ in 0..count {
            let length = self.rng.draw(3, TREES) + 3;
            let mut site = self.draw_site((length, 1), TREES);
            while !self.is_open(site) {
                failures += 1;
                if failures == 300 {
                    return;
                }
                site = self.draw_site((length, 1), TREES);
            }
            self.level_and_hide(site);
            for i in 0..length {
                let row = match i {
                    0 => self.rng.draw(2, TREES),
                    _ if i == length - 1 => 4,
                    _ => self.rng.draw(2, TREES) + if fault("f43") { 1 } else { 2 },
                };
                let (w, h) = size(self.tables["tree"].at(row));
                self.record(4, row, Site { x: site.x + i, y: site.y, w, h }, F(0.0));
            }
        }
    }

    pub fn place_objects(&mut self, density: i32) {
        let counts = match self.field_type {
            7 => [10, 30, 11, 17],
            1 => [20, 30, 35, 5],
            _ => [20, 30, 35, 35],
        };
        let share = [0.8, 0.9, 1.0][density as usize];
        let [keys, subs, bases, trees] = counts.map(
            |count| if fault("f45") { count as f32 * share } else { (whole(count) * F(share)).0 } as i32,
        );
        self.scatter(1, "key", keys, "WORLD::SetKeyObject");
        self.scatter(2, "sub", subs, "WORLD::SetSubObject");
        self.scatter(3, "base", bases, "WORLD::SetBaseObject");
        match self.field_type {
            1 => self.lay_tree_rows(trees),
            _ => self.scatter(4, "tree", trees, TREES),
        }
    }
}
