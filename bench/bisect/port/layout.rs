//! Growing the rooms of one dungeon floor.

use crate::dungeon::Dungeon;
use crate::faults::fault;
use crate::map::{Map, Square, SOUTH};
use crate::rng::Hang;

const MAKE_FLOOR: &str = "DUNGEON::MakeFloor";
const SMALL: i32 = 0;
pub const MEDIUM: i32 = 1;
const LARGE: i32 = 2;

pub struct Room {
    pub square: Square,
    /// The size of the room planned behind each side.
    plans: [Option<i32>; 4],
    exits: usize,
}

impl Dungeon<'_> {
    fn roll_size(&mut self) -> i32 {
        let early = if fault("f50") { self.volume == 1 || self.server < 2 } else { self.is_early() };
        match self.rng.draw(100, "ChooseRoomSize") {
            0..=19 => SMALL,
            roll if roll < if early { 50 } else { 40 } => LARGE,
            _ => MEDIUM,
        }
    }

    fn first_room(&mut self) -> Room {
        let mut size = self.roll_size();
        if size == LARGE && self.volume != 1 && self.server >= 2 && self.rng.draw(100, MAKE_FLOOR) >= 31 {
            size = MEDIUM;
        }
        let corner = 40 - (2 << size);
        let mut plans = [None; 4];
        plans[SOUTH] = Some(self.roll_size());
        Room { square: Square { x: corner, y: corner, size }, plans, exits: 1 }
    }

    fn next_room(&mut self, square: Square, entrance: usize, last: bool) -> Room {
        loop {
            let mut plans = [None; 4];
            let thousands = self.rng.draw(4000, "FOOT::FOOT") as usize / 1000;
            let count = if fault("f52") { thousands } else { thousands.max(1) };
            while plans.iter().flatten().count() < count {
                let side = self.rng.draw(400, "FOOT::FOOT") as usize / 4;
                if side < 4 && plans[side].is_none() {
                    plans[side] = Some(if fault("f53") && last { MEDIUM } else { self.roll_size() });
                }
            }
            plans[entrance] = None;
            let exits = plans.iter().flatten().count();
            if exits > 0 {
                let plans = plans.map(|plan| plan.map(|size| if last { MEDIUM } else { size }));
                return Room { square, plans, exits };
            }
        }
    }

    fn try_floor(&mut self, target: usize, last: bool) -> Option<(Map, Vec<Room>)> {
        let (mut map, mut rooms) = (Map::new(), vec![self.first_room()]);
        map.paint(rooms[0].square, 0);
        map.mark(rooms[0].square, SOUTH);
        // Later passes find nothing new, since the first one visits the rooms that it adds.
        let mut i = 0;
        while i < rooms.len() {
            let Room { square, plans, .. } = rooms[i];
            let plans =
                [0, 1, 2, 3].map(|side| plans[side].filter(|&size| map.fits(square.behind(side, size))));
            if fault("f54") {
                rooms[i].exits = plans.iter().flatten().count();
            }
            for (side, plan) in plans.iter().enumerate() {
                let added = match plan.map(|size| square.behind(side, size)) {
                    Some(added) if fault("f55") || map.fits(added) => added,
                    _ => continue,
                };
                map.mark(square, side);
                map.paint(added, rooms.len() as u8);
                map.mark(added, side ^ 1);
                rooms.push(self.next_room(added, side ^ 1, last));
                if rooms.len() == target {
                    let dead_ends = rooms.iter().skip(fault("f56") as usize).filter(|room| room.exits == 1);
                    return (dead_ends.count() >= 2).then_some((map, rooms));
                }
            }
            i += 1;
        }
        None
    }

    pub fn grow_floor(&mut self, target: usize, last: bool) -> Result<(Map, Vec<Room>), Hang> {
        if target == 1 {
            return Err(Hang);
        }
        self.rng.draw(1000, MAKE_FLOOR);
        loop {
            if let Some(floor) = self.try_floor(target, last) {
                return Ok(floor);
            }
            self.rng.go_on()?;
            if !fault("f57") {
                self.rng.draw(1000, MAKE_FLOOR);
            }
        }
    }

    pub fn pick_down_room(&mut self, connections: &[i32]) -> Result<usize, Hang> {
        let dead_ends: Vec<usize> =
            (0..connections.len()).filter(|&i| connections[i].count_ones() == 1).collect();
        if dead_ends.iter().all(|&room| room == 0) {
            return Err(Hang);
        }
        let mut down = 0;
        while down == 0 {
            for &room in &dead_ends {
                if self.rng.draw(100, MAKE_FLOOR) >= 91 && room != 0 {
                    down = room;
                    if fault("f58") {
                        break;
                    }
                }
            }
        }
        Ok(down)
    }
}
