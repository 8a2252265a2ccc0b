//! Telling the headers and titles above a list from items that are misspelt.

/// A line with one of these names a column or a list. Their plurals count too.
const HEADINGS: [&str; 23] = [
    "board", "code", "column", "data", "export", "form", "game", "input", "item", "list", "name",
    "octal", "pool", "position", "report", "result", "rule", "ruleset", "sep", "size", "sum",
    "table", "value",
];

/// How the items of a list are written.
#[derive(Clone, Copy)]
pub enum Spelling<'a> {
    /// None begins with a word.
    Symbols,
    /// Each is a list of numbers, which must not be confused with a row of several columns.
    Numbers,
    /// Some are names, which begin with these words.
    Names(&'a [&'a str]),
}

/// Heap games.
pub const GAMES: Spelling =
    Spelling::Names(&["dawson", "dawsons", "kayles", "grundy", "grundys", "subtract"]);

fn is_heading(word: &str) -> bool {
    HEADINGS.contains(&word.trim_end_matches(|it: char| it.is_ascii_digit()).trim_end_matches('s'))
}

/// Whether a line that is no item cannot have been meant as one.
pub fn is_header(line: &str, spelling: Spelling, is_item: impl Fn(&str) -> bool) -> bool {
    let mut start = line.trim_start_matches(['"', '(', '[']).chars().take(2);
    // `12x13`, `x4` and `board 3x4` are mistakes.
    let is_labelled = line.split_once([' ', ':']).is_some_and(|(_, rest)| is_item(rest.trim()));
    if !start.all(char::is_alphabetic) || line.contains(['|', '{']) || is_labelled {
        return false;
    }
    let Spelling::Names(names) = spelling else { return true };
    let line = line.to_lowercase();
    let words =
        Vec::from_iter(line.split(|it: char| !it.is_alphanumeric()).filter(|it| it.len() > 1));
    let is_like_a_name = |word: &&str| {
        let is_near = |name: &&str| strsim::damerau_levenshtein(word, name) <= name.len() / 3;
        !is_heading(word) && names.iter().any(is_near)
    };
    // Any other word or two may be the name of a game that we do not know.
    let is_title = words.iter().any(|word| is_heading(word)) || line.split_whitespace().count() > 2;
    is_title && !words.first().is_some_and(is_like_a_name)
}

/// Whether a spreadsheet has written an error in the place of a cell: `#N/A`, `#NAME?`, `Err:502`.
pub fn is_spreadsheet_error(cell: &str) -> bool {
    let is_code = |code: &str| {
        let is_shouted = code.chars().all(|it| it.is_uppercase() || "/0_¡¿.?!".contains(it));
        let is_marked = code.len() > 3 && code.ends_with(['?', '!']) || code.starts_with("N/");
        is_shouted && code.contains(char::is_uppercase) && (is_marked || code == "NV")
    };
    cell.strip_prefix('#').is_some_and(is_code)
        || cell.strip_prefix("Err:").is_some_and(|number| number.parse::<u16>().is_ok())
}

/// Whether a line of numbers may be a row of several columns. Both lines are as the file has them.
pub fn may_have_columns(line: &str, header: Option<&str>) -> bool {
    const SEPARATORS: [char; 3] = ['\t', ',', ';'];
    let inside = |line: &str| line.trim_end_matches(SEPARATORS).trim_end().to_owned();
    let line = inside(line.split('#').next().unwrap_or(line));
    if line.trim_start_matches(SEPARATORS).starts_with(['"', '[', '(', '{', '<', '⟨']) {
        return false;
    }
    let is_in_header = |it: char| header.is_some_and(|header| inside(header).contains(it));
    let between = line.trim_start_matches(SEPARATORS).trim().split(|it: char| it.is_ascii_digit());
    let kind = |gap: &str| ['\t', ',', '+', '.', '*', ' '].into_iter().find(|&it| gap.contains(it));
    let kinds = Vec::from_iter(between.filter_map(kind).filter(|it| !".*".contains(*it)));
    kinds.iter().any(|&kind| kind != kinds[0] || SEPARATORS.contains(&kind) && is_in_header(kind))
}
