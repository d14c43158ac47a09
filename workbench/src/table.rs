//! Text in columns.

/// A cell wider than this pushes the rest of its own row aside, and does not widen the column.
const WIDEST: usize = 48;

/// One line for each row. A row's last cell does not widen its column either.
pub(crate) fn aligned(rows: &[Vec<String>]) -> String {
    let mut widths: Vec<usize> = vec![];
    for row in rows {
        widths.resize(widths.len().max(row.len()), 0);
        for (width, cell) in widths.iter_mut().zip(&row[..row.len().saturating_sub(1)]) {
            *width = Some(cell.chars().count()).filter(|&own| own <= WIDEST).map_or(*width, |own| own.max(*width));
        }
    }
    let line = |row: &Vec<String>| {
        let cells: String = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
        format!("{}\n", printable(cells.trim_end()))
    };
    rows.iter().map(line).collect()
}

/// An input must not be able to steer the terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

pub(crate) fn shortened(text: &str, width: usize) -> String {
    text.char_indices().nth(width).map_or(text.into(), |(at, _)| format!("{}…", &text[..at]))
}
