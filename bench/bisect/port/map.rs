//! A dungeon floor's map, and the story dungeons, which are only maps.

use crate::faults::fault;
use crate::json::{Fields, Json};

pub const NONE: u8 = 15;
pub const SOUTH: usize = 1;
/// North, south, west, east. `side ^ 1` is the opposite side.
const STEPS: [(i32, i32); 4] = [(0, -1), (0, 1), (-1, 0), (1, 0)];

#[derive(Clone, Copy)]
pub struct Square {
    pub x: i32,
    pub y: i32,
    pub size: i32,
}

impl Square {
    pub fn width(self) -> i32 {
        4 << self.size
    }

    fn cells(self) -> impl Iterator<Item = usize> {
        let width = self.width();
        (0..width * width).map(move |i| (80 * (self.x + i / width) + self.y + i % width) as usize)
    }

    fn first_door(self, side: usize) -> (i32, i32) {
        let (middle, end) = (self.width() / 2 - !fault("f47") as i32, self.width() - 1);
        let (x, y) = [(middle, 0), (middle, end), (0, middle), (end, middle)][side];
        (self.x + x, self.y + y)
    }

    fn doorway(self, side: usize) -> [usize; 2] {
        let (x, y) = self.first_door(side);
        [0, if side < 2 { 80 } else { 1 }].map(|step| (80 * x + y + step) as usize)
    }

    pub fn behind(self, side: usize, size: i32) -> Square {
        let offset = |step| match step {
            -1 => -(4 << size),
            0 if fault("f51") => (self.width() as u32).saturating_sub(4 << size) as i32 / 2,
            0 => (self.width() - (4 << size)) / 2,
            _ => self.width(),
        };
        Square { x: self.x + offset(STEPS[side].0), y: self.y + offset(STEPS[side].1), size }
    }
}

pub struct Map {
    door: Vec<u8>,
    next: Vec<u8>,
    room: Vec<u8>,
}

impl Map {
    pub fn new() -> Map {
        Map { door: vec![0; 6400], next: vec![NONE; 6400], room: vec![NONE; 6400] }
    }

    pub fn fits(&self, square: Square) -> bool {
        let end = if fault("f46") { 79 } else { 80 };
        (fault("f05") || square.x.min(square.y) >= 0)
            && square.x.max(square.y) + square.width() <= end
            && square.cells().all(|cell| self.room[cell] == NONE)
    }

    pub fn paint(&mut self, square: Square, number: u8) {
        square.cells().for_each(|cell| self.room[cell] = number);
    }

    pub fn mark(&mut self, square: Square, side: usize) {
        square.doorway(side).iter().for_each(|&cell| self.door[cell] = 1 << side);
    }

    /// Returns the bits of the connected sides, and writes their `next`.
    pub fn connect(&mut self, square: Square) -> i32 {
        let mut connections = 0;
        for (side, (dx, dy)) in STEPS.iter().enumerate() {
            let (x, y) = square.first_door(side);
            if !(1..80).contains(&if side < 2 { y + dy } else { x + dx }) {
                continue;
            }
            let inside = square.doorway(side);
            let outside = inside.map(|cell| (cell as i32 + 80 * dx + dy) as usize);
            if [inside[0], outside[0], outside[1]].iter().all(|&cell| self.door[cell] != 0) {
                connections |= 1 << side;
                inside.iter().for_each(|&cell| self.next[cell] = self.room[outside[0]]);
            }
        }
        connections
    }
}

pub fn report(maps: &[Map], out: &mut Fields) {
    out.int("floors", maps.len() as i32);
    out.list("map.door", maps.iter().flat_map(|map| &map.door));
    out.list("map.next", maps.iter().flat_map(|map| &map.next));
    out.list("map.room", maps.iter().flat_map(|map| &map.room));
}

pub fn story(tables: &Json, params: &Json, out: &mut Fields) {
    let is_wanted = |story: &&Json| story["event"] == params["event"] && story["index"] == params["index"];
    let story = tables["story_dungeons"].list().iter().find(is_wanted).expect("a known story dungeon");
    let mut maps: Vec<Map> = (0..10).map(|_| Map::new()).collect();
    for (floor, map) in maps.iter_mut().enumerate() {
        let rooms = story["rooms"].list().iter().take(if fault("f48") { 15 } else { 150 });
        for room in rooms.filter(|room| room["floor"].int() == floor as i32) {
            let square = Square { x: room["x"].int(), y: room["y"].int(), size: room["size"].int() };
            map.paint(square, room["number"].int() as u8);
            for side in (0..4).filter(|side| room["doors"].int() & 1 << side != 0) {
                map.mark(square, side);
                let next = room["next"].list()[if fault("f49") && side >= 2 { side ^ 1 } else { side }].int();
                square.doorway(side).iter().for_each(|&cell| map.next[cell] = next as u8);
            }
        }
    }
    report(&maps, out);
}
