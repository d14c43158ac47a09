//! The chips and features of a target.

use crate::Described;
use crate::table::aligned;

/// With `only`, that chip and the features that it has.
pub fn chips_and_features(described: &Described, only: Option<&str>) -> String {
    let target = &described.model.target;
    let chips: Vec<_> = target.chips.iter().filter(|chip| only.is_none_or(|only| only == chip.name)).collect();
    let features: Vec<u128> = chips.iter().map(|chip| described.model.features_of(chip)).collect();
    let mut settings = vec![vec!["  Chip".into(), "Settings".into()]];
    for chip in &chips {
        let given = chip.settings.iter().filter(|given| given.1 != 0).map(|(name, value)| format!("{name}={value}"));
        settings.push(vec![format!("  {}", chip.name), given.collect::<Vec<_>>().join(" ")]);
    }
    let mut rows = vec![["  Feature", "Needs", "Chips that have it by default"].map(String::from).to_vec()];
    // The others, such as `Sm<80>`, say no more than their texts do.
    for (index, feature) in target.features.iter().enumerate().filter(|(_, own)| !own.is_anonymous) {
        let has: Vec<(&str, bool)> =
            chips.iter().zip(&features).map(|(chip, own)| (&*chip.name, own >> index & 1 == 1)).collect();
        let runs = has.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1).map(|run| match run {
            [first, _, .., last] => format!("{} to {}", first.0, last.0),
            _ => run.iter().map(|chip| chip.0).collect::<Vec<_>>().join(", "),
        });
        let runs = runs.collect::<Vec<_>>().join(", ");
        if only.is_none() || !runs.is_empty() {
            rows.push(vec![
                format!("  {}", feature.name),
                feature.text.clone(),
                if runs.is_empty() { "none".into() } else { runs },
            ]);
        }
    }
    rows.iter_mut().filter(|_| only.is_some()).for_each(|row| row.truncate(2));
    format!("{}\n{}", aligned(&settings), aligned(&rows))
}
