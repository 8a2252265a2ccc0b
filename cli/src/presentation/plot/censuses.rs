//! What each census's plot shows. A plot is called only with at least one row.

use super::boards::{self, LABEL_CHARACTERS, Tile};
use super::canvas::*;
use super::chart::{Chart, Series};
use super::listing::{self, Entry};
use super::scale::Spacing::{Cells, Even, Logarithmic};
use super::scale::{count, percent};
use super::{Record, Sheet};
use crate::presentation::output::value_for_people;

pub(super) fn plot_of(census: &str) -> Option<fn(&mut Canvas, &Sheet)> {
    Some(match census {
        "staircase" => staircase,
        "quotients" => quotients,
        "semigroups" => semigroups,
        "sylver" => sylver,
        "cram" => cram,
        "cram-sums" => cram_sums,
        "domineering" => domineering,
        "forms" => forms,
        "recipes" => recipes,
        _ => return None,
    })
}

fn staircase(canvas: &mut Canvas, sheet: &Sheet) {
    let [positions, tests] = ["positions", "tests"].map(|name| &sheet.parameters[name]);
    let game = match sheet.parameters["game"].as_str().unwrap_or_default() {
        "0.137" => "Dawson’s chess (0.137)",
        "0.77" => "Kayles (0.77)",
        "0.07" => "Dawson’s Kayles (0.07)",
        code => code,
    };
    canvas.title(
        &format!("The misère staircase of {game}"),
        &format!(
            "The classes of sums of up to {positions} heaps, told apart by adding up to {tests} \
             more, as larger heaps are allowed"
        ),
    );
    let steps = |name, column, colour, width| Series {
        name,
        colour,
        mark: Mark::Steps(width),
        points: sheet.points("heap", column),
    };
    let closure = format!("misère closure ({positions}, {tests})");
    let quotient = steps("misère quotient (no bounds)", "quotient_order", ORANGE, 6.0);
    let known_to = quotient.points.last().map_or(0.0, |&[heap, _]| heap);
    let wild = sheet.rows.iter().filter(|row| row.is_false("tame"));
    let chart = Chart {
        x: ("largest heap", Cells),
        y: ("classes", Logarithmic),
        height: 350.0,
        series: vec![
            steps("normal play", "normal_classes", GREEN, 2.2),
            quotient,
            steps(&closure, "misere_classes", BLUE, 2.2),
        ],
        marked: Some(("wild heap", wild.filter_map(|row| row.number("heap")).collect())),
    };
    chart.draw(canvas);
    let mut note = "A heap is marked wild if no Nim position has its genus.".to_owned();
    if 0.0 < known_to && known_to < sheet.rows.len() as f64 {
        note += &format!(" The exact quotient is computed to heap {known_to}.");
    }
    canvas.note(&note);
}

fn quotients(canvas: &mut Canvas, sheet: &Sheet) {
    canvas
        .title("Misère quotients", "The order of each game’s quotient, at the last heap computed");
    let statuses = [
        ("limit", "stopped at a limit", GREY),
        ("reached", "no period proved", ORANGE),
        ("solved", "solved", BLUE),
    ];
    let with =
        |status: &'static str| sheet.rows.iter().filter(move |it| it.text("status") == status);
    if sheet.rows.len() > listing::LINES {
        let names = statuses.map(|(status, name, _)| format!("{name} ({})", with(status).count()));
        let point = |row: &Record| Some([row.number("heap")?, row.number("order")?]);
        let series = statuses.iter().zip(&names).map(|(&(status, _, colour), name)| Series {
            name,
            colour,
            mark: Mark::Dots,
            points: with(status).filter_map(point).collect(),
        });
        let (x, y) = (("last heap", Logarithmic), ("order", Logarithmic));
        return Chart { x, y, height: 380.0, series: series.collect(), marked: None }.draw(canvas);
    }
    let present = statuses.iter().rev().filter(|(status, ..)| with(status).next().is_some());
    canvas
        .legend(&present.map(|&(_, name, colour)| (name, colour, Mark::Dots)).collect::<Vec<_>>());
    let entry = |row: &Record| {
        let colour = statuses.iter().find(|it| it.0 == row.text("status")).map_or(INK, |it| it.2);
        let (order, heap) = (row.text("order"), row.text("heap"));
        Entry {
            name: row.text("game"),
            values: Vec::from_iter(row.number("order").map(|order| (order, colour))),
            remark: match row.number("period") {
                Some(period) => format!("{order}, period {period}"),
                None => format!("{order} at heap {heap}"),
            },
        }
    };
    listing::dots(canvas, &sheet.rows.iter().map(entry).collect::<Vec<_>>(), "order");
}

fn line(name: &str, colour: Colour, points: Vec<[f64; 2]>) -> Series<'_> {
    Series { name, colour, mark: Mark::Line, points }
}

fn semigroups(canvas: &mut Canvas, sheet: &Sheet) {
    canvas.title("Numerical semigroups", "How many there are of each genus");
    let counts = sheet.points("genus", "count");
    let ratios: Vec<_> = counts.windows(2).map(|two| [two[1][0], two[1][1] / two[0][1]]).collect();
    let golden = counts.iter().map(|&[genus, _]| [genus, (1.0 + 5f64.sqrt()) / 2.0]).collect();
    let (x, series) = (("genus", Cells), vec![line("", BLUE, counts)]);
    Chart { x, y: ("semigroups", Logarithmic), height: 270.0, series, marked: None }.draw(canvas);
    if !ratios.is_empty() {
        let series = vec![
            Series { name: "the golden ratio", colour: FAINT, mark: Mark::Dashes, points: golden },
            line("each count divided by the one before", BLUE, ratios),
        ];
        Chart { x, y: ("growth", Even), height: 140.0, series, marked: None }.draw(canvas);
    }
}

fn sylver(canvas: &mut Canvas, sheet: &Sheet) {
    canvas.title(
        "Sylver Coinage",
        "Positions of each genus, and those that the player to move loses",
    );
    let counted = |name, column, colour| line(name, colour, sheet.points("genus", column));
    let series = vec![
        counted("paired positions", "paired", GREEN),
        counted("P-positions", "p_positions", RED),
        counted("all positions", "positions", BLUE),
    ];
    let x = ("genus", Cells);
    Chart { x, y: ("positions", Logarithmic), height: 270.0, series, marked: None }.draw(canvas);
    let share = |row: &Record| {
        Some([row.number("genus")?, 100.0 * row.number("p_positions")? / row.number("positions")?])
    };
    let series = vec![line("", RED, sheet.rows.iter().filter_map(share).collect())];
    Chart { x, y: ("P-positions, %", Even), height: 140.0, series, marked: None }.draw(canvas);
}

fn cram(canvas: &mut Canvas, sheet: &Sheet) {
    match sheet.parameters["misere"] == true {
        true => canvas.title("Misère Cram", "The misère value of each board"),
        false => canvas.title("Cram", "The nimber of each board. The player to move loses at 0"),
    }
    let colours = [SKY, ORANGE, GREEN, PINK, YELLOW, RED, BLUE];
    let tile = |row: &Record| Tile {
        board: row.text("board"),
        label: row.text("value"),
        colour: match row.number("value") {
            Some(value @ 1.0..) => colours[(value as usize - 1) % colours.len()],
            _ => RULE,
        },
    };
    boards::draw(canvas, &sheet.rows.iter().map(tile).collect::<Vec<_>>());
}

fn domineering(canvas: &mut Canvas, sheet: &Sheet) {
    canvas.title("Domineering", "The value of each board, coloured by who wins");
    let outcomes = [
        ("L", "Left (vertical)", BLUE),
        ("R", "Right (horizontal)", RED),
        ("N", "the first player", GREEN),
        ("P", "the second player", GREY),
    ];
    canvas.legend(&outcomes.map(|(_, name, colour)| (name, colour, Mark::Tint)));
    let tile = |row: &Record| Tile {
        board: row.text("board"),
        label: value_for_people(&row.text("value"), LABEL_CHARACTERS),
        colour: outcomes.iter().find(|it| it.0 == row.text("outcome")).map_or(RULE, |it| it.2),
    };
    boards::draw(canvas, &sheet.rows.iter().map(tile).collect::<Vec<_>>());
}

fn cram_sums(canvas: &mut Canvas, sheet: &Sheet) {
    canvas.title(
        "Sums of Cram boards",
        "The states that a solver must tell apart, under each licence",
    );
    let licences =
        [("product", GREY), ("components", ORANGE), ("shapes", BLUE), ("regions", GREEN)];
    if sheet.rows.len() <= listing::LINES {
        canvas.legend(&licences.map(|(name, colour)| (name, colour, Mark::Dots)));
        let entry = |row: &Record| Entry {
            name: row.text("sum"),
            values: licences
                .iter()
                .filter_map(|&(it, colour)| Some((row.number(it)?, colour)))
                .collect(),
            remark: format!("nimber {}", row.text("nimber")),
        };
        listing::dots(canvas, &sheet.rows.iter().map(entry).collect::<Vec<_>>(), "states");
    } else {
        let cloud = |&(name, colour): &(&'static str, Colour)| Series {
            name,
            colour,
            mark: Mark::Dots,
            points: sheet.points("product", name),
        };
        let (x, y) =
            (("states with no licence: the product", Logarithmic), ("states", Logarithmic));
        let series = licences[1..].iter().map(cloud).collect();
        Chart { x, y, height: 380.0, series, marked: None }.draw(canvas);
    }
    if sheet.rows.iter().any(|row| row.number("product").is_none()) {
        canvas.warning("Products of over 308 digits are left out.");
    }
}

fn forms(canvas: &mut Canvas, sheet: &Sheet) {
    let total = |column| sheet.rows[0].number(column).unwrap_or(0.0);
    let (forms, all) = (total("forms").max(1.0), sheet.rows[0].text("forms"));
    let all = if forms < 1e15 { count(forms) } else { all };
    let drawn = if sheet.parameters["sample"].is_null() { "" } else { " drawn at random" };
    canvas.title(
        "Reduction to canonical form",
        &format!("What deleting alone does for {all} forms{drawn}"),
    );
    canvas.heading("Share of the forms");
    let share = |(name, column, colour): (&str, _, _)| Entry {
        name: name.into(),
        values: vec![(total(column) / forms, colour)],
        remark: percent(total(column), forms),
    };
    let shares = [
        ("canonical at the start", "already_canonical", BLUE),
        ("canonical after deleting", "finished_by_deletion", BLUE),
        ("need a bypass", "need_bypass", ORANGE),
        ("a bypass can widen", "widened", ORANGE),
    ];
    listing::bars(canvas, &shares.map(share));
    canvas.heading("Mean number of options");
    let widths = [
        ("at the start", "options"),
        ("after deleting", "after_deletion"),
        ("in canonical form", "after_reduction"),
    ];
    let widest = widths.iter().map(|&(_, column)| total(column)).fold(1.0, f64::max);
    let width = |(name, column): (&str, _)| Entry {
        name: name.into(),
        values: vec![(total(column) / widest, GREEN)],
        remark: count(total(column) / forms),
    };
    listing::bars(canvas, &widths.map(width));
}

fn recipes(canvas: &mut Canvas, sheet: &Sheet) {
    canvas.title(
        "Solving a sum one component at a time",
        "The share of each ruleset’s sums that the recipe gets wrong",
    );
    let clauses = [("locality", ORANGE), ("isolation", BLUE), ("passes_turn", GREEN)];
    let entry = |row: &Record| {
        let [wrong, sums] = ["wrong", "sums"].map(|column| row.number(column).unwrap_or(0.0));
        let (failed, colours): (Vec<&str>, Vec<Colour>) =
            clauses.into_iter().filter(|(clause, _)| row.is_false(clause)).unzip();
        let verdict = match failed.is_empty() {
            true => "every clause holds".into(),
            false => format!("fails {}", failed.join(", ")),
        };
        Entry {
            name: row.text("ruleset"),
            values: vec![(wrong / sums.max(1.0), colours.first().copied().unwrap_or(GREY))],
            remark: format!("{} of {}; {verdict}", count(wrong), count(sums)),
        }
    };
    canvas.top += 8.0;
    listing::bars(canvas, &sheet.rows.iter().map(entry).collect::<Vec<_>>());
}
