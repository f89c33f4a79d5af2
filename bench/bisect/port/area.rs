//! From three keywords to an area's seeds, attributes and dungeon types.

use crate::faults::fault;
use crate::json::{Fields, Json};
use crate::rng::Rng;

const SIM: &str = "WORLD_MAN::SimGenerateCode";
const ATTRIBUTES: [&str; 9] = [
    "field_type",
    "weather",
    "dungeon_size",
    "ground",
    "object",
    "area_level",
    "enemy_offset",
    "item_offset",
    "circle_offset",
];
const TYPE: usize = 0;
const WEATHER: usize = 1;
const SIZE: usize = 2;
const ENEMY: usize = 6;
const ITEM: usize = 7;

fn limit_weather(field_type: i32, weather: i32) -> i32 {
    match (field_type, weather) {
        (0..=6, 0..=3) | (7..=10, 0..=7) => weather,
        (5 | 6, 8 | 9) => weather - 4,
        _ => 0,
    }
}

fn dungeon_types(tables: &Json, field_type: i32, event: i32, crisis: bool) -> [i32; 2] {
    const PLAIN: [i32; 11] = [2, 1, 3, 3, 8, 1, 1, 0, 3, 2, 0];
    const VARIANT: [i32; 11] = [6, 5, 7, 7, 9, 5, 5, 4, 7, 6, 4];
    let flagged = |area: &Json| area["code"].int() == event && area["flag"].int() == 3;
    let variant = match event {
        -1 => return [0, 0],
        120 => return [3, 0],
        66 => return [5, 0],
        91 | 16 => return [7, 0],
        18 => return [4, 0],
        21 => return [6, 0],
        0 => fault("f06") && crisis,
        _ => crisis || tables["story_areas"].list().iter().any(flagged),
    };
    match (field_type, variant) {
        (4, false) => [8, 2],
        (4, true) => [9, if fault("f07") { 2 } else { 6 }],
        (0..=10, false) => [PLAIN[field_type as usize], 0],
        (0..=10, true) => [VARIANT[field_type as usize], 0],
        _ => [if event == 0 { 0 } else { 4 }, 0],
    }
}

pub fn types(tables: &Json, params: &Json, out: &mut Fields) {
    let crisis = params["crisis"].int() != 0;
    out.list(
        "dungeon_types",
        dungeon_types(tables, params["field_type"].int(), params["event"].int(), crisis),
    );
}

fn overlay(values: &mut [i32; 9], row: &Json) {
    for (i, name) in ATTRIBUTES.iter().enumerate() {
        let unset = if i == SIZE { 0 } else { 255 };
        values[i] = row.get(name).map(Json::int).filter(|&value| value != unset).unwrap_or(values[i]);
    }
}

pub fn generate(tables: &Json, params: &Json, rng: &mut Rng, out: &mut Fields) {
    let ids = [0, 1, 2].map(|slot| params["words"].at(slot).int());
    let words = [0, 1, 2].map(|slot| {
        let mut rows = tables["keywords"].at(slot).list().iter();
        rows.find(|word| word["id"].int() == ids[slot as usize]).expect("a known keyword")
    });
    rng.seed = (ids[0] * 1_000_000 + ids[1] * 1000 + ids[2]) as u32;
    out.int("code", rng.seed);
    out.int("field_seed", rng.step(SIM));
    out.list("dungeon_seeds", [(); 3].map(|_| rng.step(SIM)));

    let defaults = [(11, 0), (10, 0), (10, 1), (3, 0), (3, 0), (5, 1), (20, -9), (20, -9), (3, 0)];
    let mut values = defaults.map(|(bound, lowest)| (rng.step(SIM) % bound) as i32 + lowest);
    if fault("f11") {
        values = values.map(|value| value as u8 as i32);
    }
    if !fault("f08") {
        values[WEATHER] = limit_weather(values[TYPE], values[WEATHER]);
    }
    let mut by_priority = words;
    if fault("f09") {
        by_priority.reverse();
    }
    by_priority.sort_by_key(|word| word["priority"].int());
    by_priority.iter().for_each(|word| overlay(&mut values, word));

    let story = tables["story_areas"].list().iter().find(|area| {
        (fault("f10") || area["server"] == params["server"])
            && area["words"].list().iter().zip(words).all(|(text, word)| *text == word["text"])
    });
    story.iter().for_each(|area| overlay(&mut values, area));
    let event = story.map_or(0, |area| area["code"].int());
    if event == 71 && params["flag71"].int() != 0 {
        (values[ENEMY], values[ITEM]) = (119, 119);
    }
    if event == 47 && params["volume"].int() >= 3 {
        (values[ENEMY], values[ITEM]) = (78, 122);
    }
    values[WEATHER] = limit_weather(values[TYPE], values[WEATHER]);
    if values[SIZE] >= 11 {
        values[SIZE] = 1;
    }

    ATTRIBUTES.iter().zip(values).for_each(|(name, value)| out.int(name, value));
    for name in ["levels", "rooms"] {
        out.int(name, tables["dungeon_sizes"].at(values[SIZE])[name].int());
    }
    out.int("event", event);
    out.int("time_symbol", ids[0] == 131);
    out.list("dungeon_types", dungeon_types(tables, values[TYPE], event, params["crisis"].int() != 0));
    rng.report(out);
}
