//! A generated dungeon: its floors, and what furnishes their rooms.

use crate::faults::fault;
use crate::float::whole;
use crate::json::{Fields, Json};
use crate::layout::MEDIUM;
use crate::map::{self, Square, NONE};
use crate::rng::{Hang, Rng};

const UP: i32 = 0x10;
const DOWN: i32 = 0x20;

pub struct Dungeon<'a> {
    tables: &'a Json,
    pub rng: &'a mut Rng,
    pub volume: i32,
    pub server: i32,
    lake: bool,
    is_lake_field: bool,
    statue: Option<(usize, usize)>,
    stairs: Vec<[i64; 4]>,
    rooms: Vec<[i64; 8]>,
    models: Vec<&'a str>,
    gimmicks: Vec<[i64; 3]>,
}

fn facing(rotation: u32) -> u32 {
    const PI: u32 = 0x4049_0FDB;
    match rotation {
        0 => PI,
        PI => 0,
        0xBFC9_0FDB if fault("f59") => rotation,
        _ => rotation ^ 1 << 31,
    }
}

fn minimap_code(connections: i32, stairs: i32) -> i32 {
    match (stairs, connections) {
        (DOWN, _) => 4,
        (UP, _) => 3,
        (_, 3) => 5,
        (_, 12) if !fault("f60") => 5,
        _ => [128, 2, 6, 0, 1][connections.count_ones() as usize],
    }
}

impl Dungeon<'_> {
    pub fn is_early(&self) -> bool {
        self.volume == 1 && self.server < 2
    }

    fn set_gimmicks(&mut self, model: &Json, floor: usize, room: usize) {
        let first_lost = if fault("f61") { 21 } else { 20 };
        let kinds = [(0, first_lost), (1, 0), (2, 0), (2, 0), (3, 31), (4, 31), (5, 31), (6, 31)];
        for (count, (kind, lost)) in model["dummies"].list().iter().zip(kinds) {
            for _ in 0..count.int() {
                if lost == 0 || self.rng.draw(100, "DUNGEON::SetAllGim") >= lost {
                    self.gimmicks.push([floor as i64, room as i64, kind]);
                }
            }
        }
    }

    fn furnish(
        &mut self,
        (floor, room): (usize, usize),
        square: Square,
        connections: i32,
        stairs: i32,
        last: bool,
    ) {
        let early = if fault("f62") { self.volume == 1 } else { self.is_early() };
        let table = ["small", "medium", if early { "large" } else { "second_large" }][square.size as usize];
        let rows = self.tables[table].list().iter().enumerate();
        for (index, row) in rows.filter(|(_, row)| row["exits"].int() == connections | stairs) {
            let variant = self.rng.draw(row["models"].len(), "DUNGEON::MakeRoom");
            let drawn = row["models"].at(variant);
            let mut model = drawn;
            let dead_end = square.size == MEDIUM && connections.count_ones() == 1 && stairs == 0;
            if dead_end && self.statue.is_none() && (last || self.lake) {
                model = &self.tables["statue"];
                self.statue = Some((floor, room));
            }
            let rotation = row["rotation"].int() as u32;
            match stairs {
                UP if self.lake && !self.is_lake_field => self.stairs[floor][2] = whole(1).bits(),
                UP => self.stairs[floor][2] = facing(rotation) as i64,
                DOWN => self.stairs[floor][3] = facing(rotation) as i64,
                _ => {}
            }
            self.set_gimmicks(if fault("f63") { drawn } else { model }, floor, room);
            let [x, y] = [square.x, square.y].map(|corner| whole(750 * (corner + square.width() / 2)).bits());
            let (size, code) = (square.size as i64, minimap_code(connections, stairs) as i64);
            self.rooms[15 * floor + room] =
                [index as i64, variant as i64, size, rotation as i64, x, y, size, code];
            self.models[15 * floor + room] = model["name"].text();
        }
    }

    fn report(&self, out: &mut Fields) {
        let columns = ["row", "variant", "size", "rotation", "x", "y", "minimap_size", "minimap_code"];
        out.table("rooms", columns, &self.rooms);
        out.list("rooms.model", &self.models);
        out.table("stairs", ["up", "down", "up_facing", "down_facing"], &self.stairs);
        out.table("gimmicks", ["floor", "room", "kind"], &self.gimmicks);
        let (floor, room) = self.statue.unwrap_or_default();
        out.int("statue.flag", self.statue.is_some() && !self.lake);
        out.int("statue.lake_flag", self.statue.is_some() && self.lake);
        out.int("statue.floor", floor as i32);
        out.int("statue.room", room as i32);
        self.rng.report(out);
    }
}

pub fn generate(tables: &Json, params: &Json, rng: &mut Rng, out: &mut Fields) -> Result<(), Hang> {
    let lake = params["type"].int() >= 8;
    let time_symbol = params["word_a"].int() == 131 && !lake && !fault("f64");
    let levels = if time_symbol { 4 } else { params["levels"].int() as usize };
    let floors = if lake { 1 } else { levels };
    let mut dungeon = Dungeon {
        tables: tables["dungeon_types"].at(params["type"].int()),
        rng,
        volume: params["volume"].int(),
        server: params["server"].int(),
        lake,
        is_lake_field: params["field_type"].int() == 4 && params["index"].int() == 0,
        statue: None,
        stairs: vec![[0; 4]; floors],
        rooms: vec![[0; 8]; 15 * floors],
        models: vec![""; 15 * floors],
        gimmicks: Vec::new(),
    };
    let (mut maps, mut target) = (Vec::new(), 0);
    for floor in 0..floors {
        let last = floor + 1 == if fault("f65") { floors } else { levels };
        target = dungeon.rng.draw(5, "DUNGEON::Generate") + params["rooms"].int();
        if target >= if fault("f66") { 16 } else { 15 } {
            target = 12;
        }
        let (mut map, rooms) = dungeon.grow_floor(target as usize, last)?;
        let connections: Vec<i32> = rooms.iter().map(|room| map.connect(room.square)).collect();
        let down = if last { NONE as usize } else { dungeon.pick_down_room(&connections)? };
        dungeon.stairs[floor][1] = down as i64;
        for (i, room) in rooms.iter().enumerate() {
            let stairs = UP * (i == 0) as i32 + DOWN * (i == down) as i32;
            dungeon.furnish((floor, i), room.square, connections[i], stairs, last);
        }
        maps.push(map);
    }
    map::report(&maps, out);
    out.int("last_floor_rooms", target);
    dungeon.report(out);
    Ok(())
}
