//! One style for `.td` files. Only the white space between tokens changes, and where the input breaks its lines
//! plays no part, except around comments and for blank lines between statements.

mod layout;
mod structure;
mod tokens;
mod write;

use pest::Parser as _;

use crate::parse::{Grammar, Rule, parse};
use crate::preprocess::{Preprocessor, Reach};
use crate::{Diagnostics, File, Names, Options, Sources};

const WIDTH: usize = 120;
const INDENT: usize = 2;

/// The text of `file` in the standard style, with its own line ends. Files that it includes are not read.
pub fn format(file: File, sources: &mut Sources) -> Result<String, Diagnostics> {
    crate::on_large_stack(|| {
        let mark = if file.text.starts_with('\u{feff}') { "\u{feff}" } else { "" };
        // If the branches of a condition make no sense together, those that are off stay as they are.
        let copy = File { path: file.path.clone(), text: file.text.clone(), ..file };
        let formatted = reaching(Reach::EveryBranch, copy, sources);
        formatted.or_else(|_| reaching(Reach::OneFile, file, sources)).map(|text| mark.to_owned() + &text)
    })
}

fn reaching(reach: Reach, file: File, sources: &mut Sources) -> Result<String, Diagnostics> {
    let options = Options::default();
    let mut preprocessor = Preprocessor::new(&options, sources);
    preprocessor.reach = reach;
    let unit = preprocessor.unit(file)?;
    let Some(pairs) = Grammar::parse(Rule::file, &unit.text).ok().filter(|_| unit.mistakes.is_empty()) else {
        let mut mistakes = Diagnostics::default();
        parse(&unit, &mut Names::default(), &mut mistakes);
        return Err(mistakes);
    };
    let source = &sources.files[unit.file as usize].text;
    let blanked = unit.text.replace("\r\n", " \n").replace('\r', "\n");
    let (tree, tokens) = tokens::read(pairs, &blanked, source);
    let indents = layout::indents(&structure::lines(&tree, &tokens), &tokens);
    let line_end = if source.split('\n').next().is_some_and(|first| first.ends_with('\r')) { "\r\n" } else { "\n" };
    Ok(write::text(&tokens, &indents, line_end, reach == Reach::OneFile))
}
