//! A port of .hack's generators for `--port-cmd`, with faults that can be switched on one at a time.
//! ../faults.tsv lists them. With no fault it matches the stand-in disc under the `manual` float model.
//!
//!     rustc -O --edition 2021 main.rs -o port
//!     port TABLES.json [--fault NAME] [--no-trace]

mod area;
mod dungeon;
mod faults;
mod field;
mod float;
mod ground;
mod hills;
mod json;
mod layout;
mod map;
mod objects;
mod rng;

use json::{Fields, Json};
use rng::{Hang, Rng};
use std::io::{BufRead, Write};

const USAGE: &str = "usage: port TABLES.json [--fault NAME] [--no-trace]";

fn answer(request: &Json, tables: &Json, may_trace: bool) -> String {
    let params = &request["params"];
    let trace = may_trace && matches!(request["trace"], Json::Bool(true));
    let mut rng = Rng::new(params.get("seed").map_or(0, |seed| seed.int() as u32), trace);
    let mut out = Fields::default();
    let result = match request["kind"].text() {
        "area" => Ok(area::generate(tables, params, &mut rng, &mut out)),
        "types" => Ok(area::types(tables, params, &mut out)),
        "init" => Ok(field::init(params, &mut rng, &mut out)),
        "field" => field::generate(tables, params, &mut rng, &mut out),
        "dungeon" => dungeon::generate(tables, params, &mut rng, &mut out),
        "story" => Ok(map::story(tables, params, &mut out)),
        _ => return r#"{"outcome":"unsupported"}"#.into(),
    };
    let draws = rng.log.map_or(String::new(), |log| format!(r#","draws":[{}]"#, log.trim_end_matches(',')));
    match result {
        Ok(()) => format!(r#"{{"outcome":"ok","fields":{}{}}}"#, out.finish(), draws),
        Err(Hang) => format!(r#"{{"outcome":"hang"{}}}"#, draws),
    }
}

fn serve() -> Result<(), Box<dyn std::error::Error>> {
    let mut args = std::env::args().skip(1);
    let path = args.next().ok_or(USAGE)?;
    let mut may_trace = true;
    while let Some(arg) = args.next() {
        match arg.as_str() {
            "--fault" => faults::switch_on(&args.next().ok_or(USAGE)?)?,
            "--no-trace" => may_trace = false,
            _ => return Err(USAGE.into()),
        }
    }
    let text = std::fs::read_to_string(&path).map_err(|why| format!("{}: {}", path, why))?;
    let tables = json::parse(&text).ok_or(format!("{}: not the output of `eeparity tables`", path))?;
    for line in std::io::stdin().lock().lines() {
        let request = json::parse(&line?).ok_or("a request is not JSON")?;
        std::io::stdout().write_all((answer(&request, &tables, may_trace) + "\n").as_bytes())?;
    }
    Ok(())
}

fn main() {
    if let Err(why) = serve() {
        eprintln!("port: {}", why);
        std::process::exit(2);
    }
}
