use gamesweep_census::plot::Spacing;
use gamesweep_proto::v1::Sweep;

use super::draw;
use super::scale::Scale;
use crate::client::table_reader::Excerpt;

#[test]
fn an_axis_holds_its_values_and_a_few_labels() {
    let counts = [1.0, 2.0, 10.0, 11.0, 60.0, 999.0, 1000.0, 5032.0, 1e6, 3e15, 1e100, 9e307];
    for spacing in [Spacing::Cells, Spacing::Even, Spacing::Logarithmic] {
        for most in counts.into_iter().filter(|&it| it < 1e9 || spacing == Spacing::Logarithmic) {
            let scale = Scale::new(spacing, [1.0, most].into_iter());
            for value in scale.ticks.iter().map(|tick| tick.0).chain([1.0, most]) {
                let place = scale.place(value, [0.0, 1.0]);
                assert!((-1e-9..1.0 + 1e-9).contains(&place), "{value} of {most} is at {place}");
            }
            let labels = scale.ticks.iter().filter(|tick| tick.1.is_some()).count();
            assert!((1..=14).contains(&labels), "{labels} labels up to {most}");
        }
    }
}

#[test]
fn a_plot_says_what_it_lacks_and_text_stays_text() {
    let (command, parameters) = ("gamesweep run <script>&".into(), r#"{"boards": ["2x2"]}"#.into());
    let mut excerpt = Excerpt {
        sweep: Sweep { census: "cram".into(), command, parameters, ..Sweep::default() },
        columns: vec!["board".into(), "value".into()],
        ..Excerpt::default()
    };
    assert!(draw(&excerpt).contains("No rows are finished yet."));
    (excerpt.rows, excerpt.is_cut) = (vec![vec!["</text>".into(), 1u32.into()]; 70], true);
    let svg = draw(&excerpt);
    for text in
        ["not finished", "first 70 rows", "64 of the 70", "&lt;script&gt;&amp;", "&lt;/text&gt;: 1"]
    {
        assert!(svg.contains(text), "{text}");
    }
}
