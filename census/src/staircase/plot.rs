//! The classes in each kind of play, as steps.

use super::sweep::Staircase;
use crate::contract::plot::*;

pub fn plot(sweep: &Staircase, rows: &[Record]) -> Plot {
    let (positions, tests, code) = (sweep.bounds.positions, sweep.bounds.tests, sweep.game.name());
    let steps = |name: &str, column, colour, width| {
        Mark::Steps(width).series(name, colour, points(rows, "heap", column))
    };
    let quotient = steps("misère quotient (no bounds)", "quotient_order", ORANGE, 6.0);
    let mut note = "A heap is marked wild if no Nim position has its genus.".to_owned();
    if let Some([known_to, _]) = quotient.points.last().filter(|it| it[0] < rows.len() as f64) {
        note += &format!(" The exact quotient is computed to heap {known_to}.");
    }
    let wild = rows.iter().filter(|row| row.is_false("tame"));
    let chart = Chart {
        x: ("largest heap", Spacing::Cells),
        y: ("classes", Spacing::Logarithmic),
        height: 350.0,
        series: vec![
            steps("normal play", "normal_classes", GREEN, 2.2),
            quotient,
            steps(&format!("misère closure ({positions}, {tests})"), "misere_classes", BLUE, 2.2),
        ],
        marked: Some(("wild heap", wild.filter_map(|row| row.number("heap")).collect())),
    };
    let game = match &*code {
        "0.137" => "Dawson’s chess (0.137)",
        "0.77" => "Kayles (0.77)",
        "0.07" => "Dawson’s Kayles (0.07)",
        "0.[3]" => "Nim",
        "grundy" => "Grundy’s game",
        code if code.len() > 40 => "a subtraction game",
        code => code,
    };
    let subtitle = format!(
        "The classes of sums of up to {positions} heaps, told apart by adding up to {tests} more, \
         as larger heaps are allowed"
    );
    let parts = vec![Part::Chart(chart), Part::Note(note)];
    Plot::new(format!("The misère staircase of {game}"), subtitle, parts)
}
