"""The catalogue: single faults, each made by replacing an expression or two of the .hack port.

    faults.py PROJECT FOLDER

writes FOLDER/NAME for each of the project's files that has a fault. In these copies the environment chooses
one as the program runs: EEP_FAULT by its name, and EEP_FAULT_TRACE how the port reports its draws.
"""

import re
import sys
from collections import namedtuple
from pathlib import Path

# `functions` hold the same code in the stand-in: the game's function, or a private helper of it. `cause` is
# the true one, or None where bisect has no name for that kind of fault.
# An edit is a file, text that occurs once in it with the expression to replace in [[ ]], and the
# replacement. There, $ is the old expression and `kept` a variable for the fault's own use.
Fault = namedtuple("Fault", "name case functions cause edits")


def fault(name, case, functions, cause, *edits):
    return Fault(name, case, functions.split(), cause, list(zip(edits[::3], edits[1::3], edits[2::3])))


FIELD = "field seed=20021 type=10 weather=0 ground=1 object=1 event=0"
SNOW = "field seed=777 type=5 weather=1 ground=2 object=2 event=0"
TREE_ROWS = "field seed=4242 type=1 weather=0 ground=0 object=2 event=0"
STORY = "field words=0,13,26 server=0"
DUNGEON = "dungeon seed=12345 type=0 levels=4 rooms=9 server=0 volume=1"
AREA = "area words=0,13,27 server=0"

MISSING, EXTRA, CHANGED = "missing draw", "extra draw", "changed draw"
STAGE, FLOATS, REORDERED = "missing stage", "float rounding", "reordered draws"

NOISE = ("field.c", '[[draw(&b->rng, 64, "FIELD::MakeField")]]')
QUADRANT = ("field.c", '[[draw(&b->rng, 4, "WORLD::SetCover")]]')
MESH = 'draw(&b->rng, (int)b->tables->cover_mesh_count, "WORLD::SetCover")'
UNUSED = ("layout.c", '[[draw(&b->rng, 1000, "DUNGEON::MakeFloor")]]')
EXITS = ("layout.c", '[[draw(&b->rng, 4000, "FOOT::FOOT")]]')
CURVE = "FRACTAL2::Generate sample_curve"
HILL = "WORLD::MakeHill raise_hill"

FAULTS = [
    # Dropped draws
    fault("no unused draw", DUNGEON, "DUNGEON::MakeFloor", MISSING, *UNUSED, "0"),
    fault("no variant draw", DUNGEON, "DUNGEON::MakeRoom", MISSING,
          "furnish.c", '[[draw(&b->rng, (int)row->model_count, "DUNGEON::MakeRoom")]]', "0"),
    fault("no stairs draw for room 0", DUNGEON, "DUNGEON::MakeFloor", MISSING,
          "dungeon.c", "[[count_sides(b->rooms[i].connections) == 1]]", "i > 0 && $"),
    fault("no quadrant draw", FIELD, "WORLD::SetCover", MISSING, *QUADRANT, "0"),
    fault("no lake row draw", FIELD, "WORLD::SetLake", MISSING,
          "landmarks.c", "int row = [[draw(&b->rng, (int)b->tables->lake.count, search.function)]]", "0"),
    fault("no noise in the last row", FIELD, "FIELD::MakeField", MISSING, *NOISE, "x == 79 ? 0 : $"),
    fault("no draw for a hill's corner", FIELD, CURVE, MISSING,
          "hills.c", '[[draw(rng, on_rim ? 128 : 768, "FRACTAL2::Generate")]]', "row + column ? $ : 0"),
    fault("a weather step short", SNOW, "WORLD::Init", MISSING, "field.c", "steps += [[21]]", "20"),
    fault("no area level draw", AREA, "WORLD_MAN::SimGenerateCode", MISSING,
          "area.c", "[[draw(rng, 5, sim_generate_code)]]", "0"),
    # Extra draws
    fault("a row draw for the entrance", FIELD, "WORLD::SetDungeonEnter", EXTRA,
          "landmarks.c", "&b->tables->entrance, [[0]])", 'draw(&b->rng, 1, "WORLD::SetDungeonEnter")'),
    fault("the unused draw twice", DUNGEON, "DUNGEON::MakeFloor", EXTRA, *UNUSED, "$ + $"),
    fault("a draw after the exit count", DUNGEON, "FOOT::FOOT", EXTRA,
          *EXITS, 'kept = $, draw(&b->rng, 4, "FOOT::FOOT"), kept'),
    fault("a third draw for a cover", FIELD, "WORLD::SetCover", EXTRA,
          *QUADRANT, 'draw(&b->rng, 360, "WORLD::SetCover"), $'),
    fault("a weather step too many", SNOW, "WORLD::Init", EXTRA, "field.c", "steps += [[21]]", "22"),
    fault("a draw for a tree row's end", TREE_ROWS, "WORLD::SetTreeObject", EXTRA,
          "scatter.c", "s.width - 1 ? [[4]] :", "draw(&b->rng, 1, batch->function) + 4"),
    # Reordered draws
    fault("size before the unused draw", DUNGEON, "DUNGEON::MakeFloor", REORDERED,
          *UNUSED, "kept = roll_size(b), $",
          "layout.c", "size = [[roll_size(b)]]; if (size == EEP_HACK_LARGE", "(eep_hack_room_size)kept"),
    fault("mesh before quadrant", FIELD, "WORLD::SetCover", REORDERED,
          *QUADRANT, f"kept = {MESH}, $", "field.c", f"[[{MESH}]]", "kept"),
    fault("lake before entrance", FIELD, "WORLD::SetDungeonEnter WORLD::SetLake", REORDERED,
          "field.c", "[[eep_hack_place_entrance(b)]] &&", "eep_hack_place_lake(b)",
          "field.c", "&& [[eep_hack_place_lake(b)]]", "eep_hack_place_entrance(b)"),
    # Wrong bounds
    fault("noise below 63", FIELD, "FIELD::MakeField", CHANGED, *NOISE, 'draw(&b->rng, 63, "FIELD::MakeField")'),
    fault("a hill's top below 512", FIELD, CURVE, CHANGED, "hills.c", "128 : [[768]]", "512"),
    fault("a hill's x one short", FIELD, HILL, CHANGED,
          "hills.c", "chip_x = draw(&b->rng, [[CELLS - hill.size]]", "$ - 1"),
    fault("a size roll of 101", DUNGEON, "ChooseRoomSize", CHANGED,
          "layout.c", '[[100]], "ChooseRoomSize"', "101"),
    fault("four exits drawn directly", DUNGEON, "FOOT::FOOT", CHANGED,
          *EXITS, 'draw(&b->rng, 4, "FOOT::FOOT") * 1000'),
    fault("a room target of 4", DUNGEON, "DUNGEON::Generate", CHANGED,
          "dungeon.c", '[[5]], "DUNGEON::Generate"', "4"),
    # Wrong thresholds and counts
    fault("the start at 99", FIELD, "WORLD::Generate", None, "field.c", ">= [[96]] && suits", "99"),
    fault("stairs at 81", DUNGEON, "DUNGEON::MakeFloor", None, "dungeon.c", ">= [[91]]", "81"),
    fault("gimmicks kept less often", DUNGEON, "DUNGEON::SetAllGim add_gimmick", None,
          "furnish.c", ">= [[lost]];", "lost + 10"),
    fault("small rooms below 30", DUNGEON, "ChooseRoomSize", None, "layout.c", "roll < [[20]]", "30"),
    fault("even ground within 48", FIELD, "FIELD::IsUneven WORLD::SetKeyObject WORLD::SetSubObject", None,
          "scatter.c", "f32([[64]])", "48"),
    fault("the entrance within 4000", STORY, "WORLD::SetDungeonEnter", None,
          "landmarks.c", "f32([[8000]])", "4000"),
    fault("29 sub objects", SNOW, "WORLD::SetSubObject", None, "scatter.c", "thinned(b, [[30]])", "29"),
    # Skipped stages
    fault("no lake", FIELD, "WORLD::SetLake", STAGE, "field.c", "&& [[eep_hack_place_lake(b)]]", "true"),
    fault("no entrance", FIELD, "WORLD::SetDungeonEnter", STAGE,
          "field.c", "[[eep_hack_place_entrance(b)]] &&", "true"),
    fault("no hills", FIELD, f"{HILL} {CURVE}", STAGE, "field.c", "[[eep_hack_raise_hills(b)]]", "true"),
    fault("no base objects", FIELD, "WORLD::SetBaseObject", STAGE,
          "scatter.c", "[[scatter(b, &frozen, &bases)]]", "true"),
    fault("no covers", FIELD, "WORLD::SetCover", STAGE, "field.c", "&& [[lay_covers(b)]]", "true"),
    fault("no gimmicks", DUNGEON, "DUNGEON::SetAllGim", STAGE,
          "furnish.c", "[[place_gimmicks(b, number, model)]];", "(void)0"),
    fault("no levelling for the lake", FIELD, "FIELD::Level", STAGE,
          "landmarks.c", "[[eep_hack_level_site(b->field, shore)]]", "(void)0"),
    # Host floats
    fault("host floats throughout", FIELD, CURVE, FLOATS, "field.c", ".model = [[model]]", "EEP_FPU_IEEE"),
    fault("host floats for hills", FIELD, CURVE, FLOATS,
          "hills.c", "build_hill(b->field, [[b->model]]", "EEP_FPU_IEEE"),
    fault("host floats for the ground", FIELD, "WORLD::GetHeight hit_triangle", FLOATS,
          "scatter.c", "eep_hack_ground_height(b->field, [[b->model]]", "EEP_FPU_IEEE"),
    fault("host floats for the counts", FIELD, "scatter_objects WORLD::SetKeyObject", FLOATS,
          "scatter.c", "truncated(mul([[b->model]]", "EEP_FPU_IEEE"),
    # Regrouped sums
    fault("a sample regrouped", FIELD, CURVE, None,
          "hills.c", "[[add(m, c->value, add(m, bend, mul(m, layout->samples[i].t, c->slope)))]]",
          "add(m, add(m, c->value, bend), mul(m, layout->samples[i].t, c->slope))"),
    fault("a coefficient regrouped", FIELD, CURVE, None,
          "hills.c", "[[add(m, out, add(m, in, fall_twice))]]", "add(m, add(m, out, in), fall_twice)"),
    fault("the ground height divided", FIELD, "WORLD::GetHeight hit_triangle", None,
          "ground.c", "[[mul(m, drop, over(m, f32(1), approach))]]", "over(m, drop, approach)"),
    # Swapped axes and shifted arrays
    fault("noise by columns", FIELD, "FIELD::MakeField", "transposed",
          "field.c", "heights[[[x]]][y] = whole(", "y", "field.c", "heights[x][[[y]]] = whole(", "x"),
    fault("a hill's axes swapped", FIELD, HILL, "transposed",
          "hills.c", "[2 * chip_x + [[i]]][2", "j", "hills.c", "[2 * chip_y + [[j]]] =", "i"),
    fault("the start's axes swapped", FIELD, "WORLD::Generate", "transposed",
          "field.c", "= [[start.x]];", "start.y", "field.c", "= [[start.y]];", "start.x"),
    fault("cells' axes swapped", FIELD, "place add_object", "transposed",
          "sites.c", "[[2 * s.x + s.width]]", "2 * s.y + s.height",
          "sites.c", "[[2 * s.y + s.height]]", "2 * s.x + s.width"),
    # A rewound RNG
    fault("rewound when a floor starts over", DUNGEON, "DUNGEON::MakeFloor", "rewound RNG",
          "layout.c", "if ([[target < 2]])", "kept = 0, $",
          "layout.c", "[[place_first_room(b)]];",
          "kept++ == 1 ? b->rng.state.seed = b->input->seed : 0, $"),
    fault("rewound for each floor", DUNGEON, "DUNGEON::Generate", "rewound RNG",
          "dungeon.c", "= [[draw_room_target(b)]]", "b->rng.state.seed = b->input->seed, $"),
]

# EEP_FAULT_TRACE: unset, the port gives all that the built-in one does; an outside port never gives states.
TRACES = ["names", "own names", "bounds", "none"]
REPORTING = [
    ("none", ("shared.c", "[[eep_trace_draw(trace, bound, function)]]", "(void)0")),
    ("bounds", ("shared.c", "(trace, bound, [[function]])", "NULL")),
    ("own names", ("shared.c", "(trace, bound, [[function]])", "own_name(function)")),
] + [(trace, ("shared.c", "[[eep_trace_state(trace, state)]]", "(void)0")) for trace in TRACES]

PRELUDE = """
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local int kept;

static const char *chosen_fault, *chosen_trace;

__attribute__((constructor)) static void read_choices(void)
{
    chosen_fault = getenv("EEP_FAULT");
    chosen_trace = getenv("EEP_FAULT_TRACE");
}

static inline int chosen(const char *choice, const char *name)
{
    return choice && strcmp(choice, name) == 0;
}

static inline const char *own_name(const char *function)
{
    static _Thread_local char name[32];
    unsigned hash = 0;
    while (*function) {
        hash = hash * 31 + (unsigned char)*function++;
    }
    snprintf(name, sizeof name, "my_%u", hash);
    return name;
}
"""


def span_of(source, file, site):
    """Where the site's expression is, however the source is laid out."""
    parts = re.fullmatch(r"(.*?)\[\[(?!\[)(.*?)\]\](.*)", site).groups()
    before, expression, after = (r"\s+".join(map(re.escape, part.split(" "))) for part in parts)
    found = list(re.finditer(f"{before}({expression}){after}", source))
    if len(found) != 1:
        sys.exit(f"{__file__}: {file} has {site!r} {len(found)} times, not once")
    return found[0].span(1)


def plant(source, start, end, choices):
    """The source from start to end, with each span in `choices` made to depend on the environment."""
    inner = sorted((span for span in choices if start <= span[0] and span[1] <= end),
                   key=lambda span: (span[0], -span[1]))
    text = ""
    for span in inner:
        if span[0] >= start:
            old = plant(source, *span, {other: choices[other] for other in inner if other != span})
            tests = "".join(f"{test} ? ({new.replace('$', f'({old})')}) : " for test, new in choices[span])
            text += f"{source[start:span[0]]}({tests}({old}))"
            start = span[1]
    return text + source[start:end]


def main(project, folder):
    edits = [(f'chosen(chosen_fault, "{f.name}")', edit) for f in FAULTS for edit in f.edits]
    edits += [(f'chosen(chosen_trace, "{name}")', edit) for name, edit in REPORTING]
    for file in {edit[0] for _, edit in edits}:
        source = (project / ("targets/hack" if file == "shared.c" else "port/hack") / file).read_text()
        choices = {}
        for test, (edited, site, new) in edits:
            if edited == file:
                choices.setdefault(span_of(source, file, site), []).append((test, new))
        folder.mkdir(exist_ok=True)
        (folder / file).write_text(PRELUDE + plant(source, 0, len(source), choices))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
